import { existsSync, statfsSync, writeFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { messageOf } from '../../../shared/errors.ts'
import { databaseFileOf } from '../../engine/data-folder.ts'
import { isDamage } from '../../store/faults.ts'
import { damageMarkOf } from '../../store/side-files.ts'

function markForRepair(file: string, verdict: string): string {
  writeFileSync(damageMarkOf(file), '', { mode: 0o600 })
  return `Belay's database ${file} is damaged: ${verdict}. Start Belay's window anew to repair it.`
}

/** Reads every page, which is why the command does it and not the window's engine. */
export function databaseDamage(dataFolder: string): string | null {
  const file = databaseFileOf(dataFolder)
  let connection: Database.Database | undefined
  try {
    connection = new Database(file, { readonly: true })
    const verdict = String(connection.pragma('quick_check(1)', { simple: true }))
    return verdict === 'ok' ? null : markForRepair(file, verdict)
  } catch (error) {
    if (isDamage(error)) return markForRepair(file, messageOf(error))
    return `Belay's database ${file} can't be read: ${messageOf(error)}`
  } finally {
    connection?.close()
  }
}

export function freeBytesAt(folder: string): number | null {
  if (!existsSync(folder)) return null
  const { bavail, bsize } = statfsSync(folder)
  return bavail * bsize
}
