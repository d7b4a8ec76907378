import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync } from 'node:fs'
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { copiesFolderOf } from './side-files.ts'

const KEPT = { upgrade: 3, daily: 2 }
const NAME = /^belay-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-format-(\d+)-(upgrade|daily)\.db$/
const UNFINISHED = 'unfinished.tmp'

export interface Copy {
  path: string
  at: number
  format: number
  reason: keyof typeof KEPT
}

/** A time that can be part of a file's name on any system. */
export const stampNow = (): string => new Date().toISOString().replaceAll(':', '')

export const formatOf = (connection: Database.Database): number =>
  Number(connection.pragma('user_version', { simple: true }))

/** Newest first. */
export function copiesOf(file: string): Copy[] {
  const folder = copiesFolderOf(file)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name): Copy[] => {
      const [, day, hours, minutes, seconds, format, reason] = NAME.exec(name) ?? []
      if (reason !== 'upgrade' && reason !== 'daily') return []
      const at = Date.parse(`${day}T${hours}:${minutes}:${seconds}Z`)
      return [{ path: join(folder, name), at, format: Number(format), reason }]
    })
    .sort((a, b) => b.at - a.at)
}

export function syncFile(path: string): void {
  const descriptor = openSync(path, 'r+')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** It reads every row in one transaction, so a copy that gets its name is consistent and sound. */
export function makeCopy(connection: Database.Database, reason: Copy['reason']): string {
  const folder = copiesFolderOf(connection.name)
  const temp = join(folder, UNFINISHED)
  const path = join(folder, `belay-${stampNow()}-format-${formatOf(connection)}-${reason}.db`)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const clear = (): void =>
    [temp, `${temp}-journal`].forEach((left) => rmSync(left, { force: true }))
  try {
    clear()
    closeSync(openSync(temp, 'wx', 0o600))
    connection.prepare('VACUUM INTO ?').run(temp)
    syncFile(temp)
    renameSync(temp, path)
  } finally {
    clear()
  }
  const others = copiesOf(connection.name).filter(
    (copy) => copy.reason === reason && copy.path !== path,
  )
  for (const old of others.slice(KEPT[reason] - 1)) rmSync(old.path)
  return path
}
