import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'
import { compileEagerly } from './scripts/vite/compile-eagerly.ts'
import { deferSchemas } from './scripts/vite/defer-schemas.ts'
import { engineChunks } from './scripts/vite/engine-chunks.ts'
import { requireExternals } from './scripts/vite/require-externals.ts'
import { dropUnusedSchemas } from './scripts/vite/drop-unused-schemas.ts'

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
    plugins: [
      deferSchemas,
      engineChunks(),
      dropUnusedSchemas,
      requireExternals(['better-sqlite3', 'node-pty', 'electron']),
    ],
    build: {
      target: 'node24',
      // Every start needs these, and finding and reading their many files takes longer than running them.
      externalizeDeps: { exclude: ['zod', 'yaml', 'dotenv', 'ignore', 'diff', 'launch-editor'] },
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
    plugins: [react(), relaxPolicyInDevelopment, dropUnusedSchemas, compileEagerly],
    worker: { format: 'es' },
    build: { target: 'chrome146', minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
  },
})
