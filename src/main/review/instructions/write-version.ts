import { randomUUID } from 'node:crypto'
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readVersion, sameVersion, type Version } from './versions.ts'

/** Replaces a file in one step. False, with nothing written, if it no longer holds `expected`. */
export function writeVersion(
  path: string,
  expected: Version | null,
  next: Version | null,
): boolean {
  const holdsExpected = (): boolean => sameVersion(readVersion(path), expected)
  if (!holdsExpected()) return false
  if (!next) {
    rmSync(path)
    return true
  }
  if (!next.content) throw new Error('That content is unknown.')
  mkdirSync(dirname(path), { recursive: true })
  const temporary = join(dirname(path), `.belay-${randomUUID()}`)
  try {
    if (next.kind === 'link') symlinkSync(Buffer.from(next.content), temporary)
    else {
      writeFileSync(temporary, next.content, { flag: 'wx', mode: 0o600, flush: true })
      chmodSync(temporary, next.permissions)
    }
    if (!holdsExpected()) return false
    renameSync(temporary, path)
    return true
  } finally {
    rmSync(temporary, { force: true })
  }
}
