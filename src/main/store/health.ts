import { randomBytes } from 'node:crypto'
import { rmSync, statSync, writeFileSync } from 'node:fs'
import { messageOf } from '../../shared/errors.ts'
import { damaged, diskFull, faultFrom, freeBytesBeside, LEAST_ROOM } from './faults.ts'
import type { StoreFault } from './faults.ts'
import { damageMarkOf, isMarkedDamaged, reserveOf } from './side-files.ts'

/** Kept free in a file, and given up when the disk fills, so that the end of each turn is recorded. */
const RESERVE_BYTES = 2_000_000

/** Whether the database can be written. A fault holds from a failure until `check` finds it gone. */
export class Health {
  readonly file: string
  readonly #listeners = new Set<(fault: StoreFault | null) => void>()
  #fault: StoreFault | null = null

  constructor(file: string) {
    this.file = file
  }

  get fault(): StoreFault | null {
    return this.#fault
  }

  /** Hears once of each fault, outside the transaction that met it, and with null of its end. */
  subscribe(listener: (fault: StoreFault | null) => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /** Takes note of an error from the database or its disk, and gives the one to throw. */
  met(error: unknown): unknown {
    const fault = faultFrom(error, this.file)
    if (!fault) return error
    if (this.#fault?.kind === 'damaged' || this.#fault?.kind === fault.kind) return this.#fault
    this.#fault = fault
    fault.wasOpen = true
    try {
      if (fault.kind === 'full') rmSync(reserveOf(this.file), { force: true })
      if (fault.kind === 'damaged') writeFileSync(damageMarkOf(this.file), '', { mode: 0o600 })
    } catch (cause) {
      fault.message += ` (${messageOf(cause)})`
    }
    queueMicrotask(() => this.#tell(fault))
    return fault
  }

  /** Throws unless a turn that starts now can be recorded. */
  check(): void {
    const fault = this.recheck()
    if (fault) throw fault
  }

  /** Ends a fault whose cause has gone. Gives the one that holds, if any. */
  recheck(): StoreFault | null {
    // A worker may have met it.
    if (isMarkedDamaged(this.file)) this.met(damaged(this.file, null))
    if (this.#fault?.kind === 'damaged') return this.#fault
    if (!this.#keepRoom()) return this.#fault?.kind === 'full' ? this.#fault : diskFull(this.file)
    if (!this.#fault) return null
    this.#fault = null
    this.#tell(null)
    return this.#fault
  }

  #keepRoom(): boolean {
    const reserve = reserveOf(this.file)
    const lacking = RESERVE_BYTES - (statSync(reserve, { throwIfNoEntry: false })?.size ?? 0)
    if (freeBytesBeside(this.file) < LEAST_ROOM + lacking) return false
    try {
      // Zeros would take no room on a disk that compresses.
      if (lacking > 0) writeFileSync(reserve, randomBytes(RESERVE_BYTES), { mode: 0o600 })
      return true
    } catch (error) {
      if (faultFrom(error, this.file)?.kind !== 'full') throw error
      rmSync(reserve, { force: true })
      return false
    }
  }

  #tell(fault: StoreFault | null): void {
    for (const listener of this.#listeners) listener(fault)
  }
}
