import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { hasCode } from '../../shared/errors.ts'

const AS_ROOT = process.getuid?.() === 0 ? [] : ['sudo', '-n']

function asRoot(...words: string[]) {
  const [command, ...args] = [...AS_ROOT, ...words]
  execFileSync(command!, args)
}

/** Mounting takes Linux, and root or a sudo that asks for no password. */
export const canMount =
  process.platform === 'linux' &&
  spawnSync('env', [...AS_ROOT, 'unshare', '-m', 'true']).status === 0

export const canMakeReadOnly = process.getuid?.() !== 0 || canMount

/** Makes a folder read-only, even for root, and returns what undoes that. */
export function makeReadOnly(folder: string): () => void {
  if (process.getuid?.() !== 0) {
    const { mode } = statSync(folder)
    chmodSync(folder, 0o555)
    return () => chmodSync(folder, mode)
  }
  asRoot('mount', '--bind', '-o', 'ro', folder, folder)
  return () => asRoot('umount', '--lazy', folder)
}

/** Makes an empty folder a real filesystem of its own, until the test ends. */
export function smallDisk(folder: string, megabytes: number) {
  mkdirSync(folder, { recursive: true })
  const options = `size=${megabytes}m,uid=${process.getuid!()},mode=700`
  asRoot('mount', '-t', 'tmpfs', '-o', options, 'tmpfs', folder)
  let isMounted = true
  function unmount() {
    if (isMounted) asRoot('umount', '--lazy', folder)
    isMounted = false
  }
  onTestFinished(unmount)
  const filler = join(folder, 'filler')
  return {
    /** Takes up all the room that there is, but for `leaving` bytes. */
    fill(leaving = 0) {
      const { bavail, bsize } = statfsSync(folder)
      try {
        writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - leaving)), { flag: 'a' })
      } catch (error) {
        // Another writer took some of the room since it was measured, and the disk is just as full.
        if (leaving > 0 || !hasCode(error, 'ENOSPC')) throw error
      }
    },
    unmount,
    free: () => rmSync(filler),
    remount: (how: 'ro' | 'rw') => asRoot('mount', '-o', `remount,${how}`, folder),
  }
}
