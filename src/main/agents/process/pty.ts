import { createRequire } from 'node:module'
import type * as pty from 'node-pty'

/** node-pty's `spawn`. Its native part is loaded on first use, which keeps it out of start-up. */
export const spawnInTerminal: typeof pty.spawn = (...args) =>
  (createRequire(import.meta.url)('node-pty') as typeof pty).spawn(...args)
