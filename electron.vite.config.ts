import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

/** Hot reload needs an inline script and a socket, which the shipped policy forbids. */
const relaxPolicyInDevelopment: Plugin = {
  name: 'relax-policy-in-development',
  apply: 'serve',
  transformIndexHtml: (html) =>
    html
      .replace("script-src 'self'", "script-src 'self' 'unsafe-inline'")
      .replace("connect-src 'none'", "connect-src 'self'"),
}

export default defineConfig({
  main: {
    build: {
      target: 'node24',
      rollupOptions: {
        input: {
          index: 'src/main/index.ts',
          cli: 'src/main/cli/index.ts',
          'one-shot': 'src/main/engine/one-shot.ts',
          'window-arguments': 'src/main/cli/window-arguments.ts',
        },
      },
    },
  },
  preload: {
    // A sandboxed preload can't be an ES module.
    build: { target: 'node24', rollupOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    plugins: [react(), relaxPolicyInDevelopment],
    worker: { format: 'es' },
    build: { target: 'chrome146', minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
  },
})
