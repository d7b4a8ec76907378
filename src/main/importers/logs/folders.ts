import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isMissing } from '../../../shared/errors.ts'

const NEVER_HOLD_LOGS = ['node_modules', '.git']

function rethrow(error: unknown): never {
  throw error
}

/** The `.jsonl` files in a folder and up to `depth` levels below, by path. None if it isn't there. */
export function logsIn(
  folder: string,
  depth: number,
  onUnreadable: (error: unknown) => void = rethrow,
): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true })
    return entries
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = join(folder, entry.name)
        // With no limit on depth, a link to a folder could lead round in a circle.
        const isLinked = entry.isSymbolicLink()
        const found = isLinked ? statSync(path, { throwIfNoEntry: false }) : entry
        if (found?.isFile()) return /\.jsonl$/i.test(entry.name) ? [path] : []
        const goesOn = found?.isDirectory() && depth > 0 && !(isLinked && depth === Infinity)
        if (!goesOn || NEVER_HOLD_LOGS.includes(entry.name)) return []
        return logsIn(path, depth - 1, onUnreadable)
      })
  } catch (error) {
    if (!isMissing(error)) onUnreadable(error)
    return []
  }
}

/** A copy of a log is often made without the folder beside it, which holds its subagents. */
export const hasOwnFolder = ({ path, sessionId }: { path: string; sessionId: string }): boolean =>
  existsSync(join(dirname(path), sessionId))

/** Undefined unless it is an ordinary file. */
export function sizeOf(path: string): number | undefined {
  try {
    const found = statSync(path)
    return found.isFile() ? found.size : undefined
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}
