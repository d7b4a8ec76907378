import { statfsSync } from 'node:fs'
import { dirname } from 'node:path'
import { codeOf, messageOf } from '../../shared/errors.ts'

export type FaultKind = 'full' | 'damaged' | 'newer' | 'unusable'

const REPAIR = " Start Belay's window anew to repair it."

/** With less free than this, a disk counts as full. */
export const LEAST_ROOM = 1_000_000

/** Belay's database can't be used. The message names the cause and says what to do. */
export class StoreFault extends Error {
  readonly kind: FaultKind
  readonly file: string
  /** This process had the database open by then, and so can't be the one to repair it. */
  wasOpen = false

  constructor(kind: FaultKind, file: string, message: string, cause?: unknown) {
    super(message, { cause })
    this.kind = kind
    this.file = file
  }

  /** The message for a dialog whose buttons are the advice. */
  get atStart(): string {
    return this.message.replace(REPAIR, '')
  }
}

export function freeBytesBeside(file: string): number {
  const { blocks, bavail, bsize } = statfsSync(dirname(file))
  // Some network disks report no size at all.
  return blocks === 0 ? Infinity : bavail * bsize
}

export const isOutOfRoom = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(codeOf(error) ?? '')

export const isDamage = (error: unknown): boolean =>
  /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')

export const diskFull = (file: string, cause?: unknown): StoreFault =>
  new StoreFault(
    'full',
    file,
    `The disk that holds Belay's data (${dirname(file)}) is full. Free some space, then try again.`,
    cause,
  )

/** `how` is for damage that is plain before the file is opened. */
export const damaged = (file: string, how: string | null, cause?: unknown): StoreFault =>
  new StoreFault(
    'damaged',
    file,
    `Belay's database ${file} ${how ? `can't be opened: ${how}` : 'is damaged, and parts of it cannot be read'}. It is left as it is, and your projects' files are not affected.${REPAIR}`,
    cause,
  )

export const tooNew = (file: string): StoreFault =>
  new StoreFault(
    'newer',
    file,
    `Belay's database ${file} was written by a newer version of Belay, and is left as it is. Update Belay to open it.`,
  )

/** Null for an error that says nothing about the file or its disk, such as a broken constraint. */
export function faultFrom(error: unknown, file: string): StoreFault | null {
  if (error instanceof StoreFault) return error
  if (isDamage(error)) return damaged(file, null, error)
  if (isOutOfRoom(error)) return diskFull(file, error)
  if (!/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(codeOf(error) ?? '')) return null
  // SQLite has its own code for a full disk only where it writes a page.
  if ((freeBytesIfKnown(file) ?? Infinity) < LEAST_ROOM) return diskFull(file, error)
  const message = `Belay's database ${file} can't be used: ${messageOf(error)}. Check that its disk is there and can be written to, then try again.`
  return new StoreFault('unusable', file, message, error)
}

function freeBytesIfKnown(file: string): number | null {
  try {
    return freeBytesBeside(file)
  } catch (error) {
    if (codeOf(error) === undefined) throw error
    return null
  }
}
