import { dirname, resolve } from 'node:path'
import { defineConfig, type Plugin } from 'vitest/config'

const SUFFIX = '?modulePath'
const PREFIX = '\0module-path:'

/** In a build, `?modulePath` is a bundled worker's path. In tests, Node runs the source itself. */
const modulePath: Plugin = {
  name: 'module-path',
  enforce: 'pre',
  resolveId(id, importer) {
    if (!id.endsWith(SUFFIX) || !importer) return null
    return PREFIX + resolve(dirname(importer), id.slice(0, -SUFFIX.length))
  },
  load: (id) =>
    id.startsWith(PREFIX) ? `export default ${JSON.stringify(id.slice(PREFIX.length))}` : null,
}

export default defineConfig({
  plugins: [modulePath],
  test: {
    include: ['src/**/*.test.ts'],
    // Limits catch hangs only; speed is measured in bench/.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Much of a test is waiting for a process or the disk.
    maxWorkers: 3,
    silent: 'passed-only',
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
    reporters: ['default', './scripts/lib/no-skips-reporter.mjs'],
  },
})
