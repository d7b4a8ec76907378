import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { databaseFileOf } from '../engine/data-folder.ts'
import { formatOf } from './copies.ts'
import { isDamage, StoreFault } from './faults.ts'
import { Health } from './health.ts'

type Parameter = string | number | Uint8Array | null

/** The system caches the file too, so a larger cache only helps one long run of writes. */
const CACHE_KIB = { usual: 2000, bulk: 16_000 }

/** Belay's own SQLite database, with its statements cached. */
export class Db {
  readonly #health: Health | undefined
  readonly #connection: Database.Database
  readonly #statements = new Map<string, Database.Statement<Parameter[]>>()
  /** Nothing more is written to a damaged file. */
  #isFrozen = false

  /** With no `health`, errors are SQLite's own. */
  constructor(connection: Database.Database, health?: Health) {
    this.#connection = connection
    this.#health = health
  }

  get file(): string {
    return this.#connection.name
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    const write = (): number => this.#guarded(() => this.#prepare(sql).run(...parameters).changes)
    if (this.#connection.inTransaction || this.#health?.fault) return write()
    try {
      return write()
    } catch (error) {
      // The reserve has just been given up.
      if (error instanceof StoreFault && error.kind === 'full') return write()
      throw error
    }
  }

  // The row type is the caller's word for what the SQL selects.
  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.#guarded(() => this.#prepare(sql).get(...parameters)) as Row | undefined
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#guarded(() => this.#prepare(sql).all(...parameters)) as Row[]
  }

  *iterate<Row>(sql: string, ...parameters: Parameter[]): IterableIterator<Row> {
    try {
      yield* this.#prepare(sql).iterate(...parameters) as IterableIterator<Row>
    } catch (error) {
      throw this.#explained(error)
    }
  }

  transaction<Value>(work: () => Value): Value {
    let fromWork: unknown
    function watched(): Value {
      try {
        return work()
      } catch (error) {
        fromWork = error
        throw error
      }
    }
    try {
      this.#freezeIfDamaged()
      return this.#connection.transaction(watched)()
    } catch (error) {
      // This file's statements explain their own errors. What is left may be another database's.
      throw error === fromWork ? error : this.#explained(error)
    }
  }

  /** A transaction that survives a power cut once it returns. */
  durably<Value>(work: () => Value): Value {
    this.#connection.pragma('synchronous = FULL')
    try {
      return this.transaction(work)
    } finally {
      this.#connection.pragma('synchronous = NORMAL')
    }
  }

  sizeCacheFor(use: keyof typeof CACHE_KIB): void {
    this.#connection.pragma(`cache_size = -${CACHE_KIB[use]}`)
  }

  close(): void {
    const { open, readonly } = this.#connection
    const isDamaged = open && !readonly && this.#health?.fault?.kind === 'damaged'
    // The last connection to close moves the log into the file, unless it is one that only reads.
    const reader = isDamaged ? new Database(this.file, { readonly: true }) : null
    try {
      if (reader) formatOf(reader)
    } catch (error) {
      if (!isDamage(error)) throw error
    } finally {
      this.#connection.close()
      reader?.close()
    }
  }

  #freezeIfDamaged(): void {
    if (this.#isFrozen || this.#health?.fault?.kind !== 'damaged') return
    this.#connection.pragma('query_only = ON')
    this.#isFrozen = true
  }

  #guarded<Value>(work: () => Value): Value {
    try {
      this.#freezeIfDamaged()
      return work()
    } catch (error) {
      throw this.#explained(error)
    }
  }

  #explained(error: unknown): unknown {
    return this.#health && error instanceof Database.SqliteError ? this.#health.met(error) : error
  }

  #prepare(sql: string): Database.Statement<Parameter[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare<Parameter[]>(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}

/** A second connection, for a worker. The search index opens its own file so too, and mends that itself. */
export function openReadOnly(file: string): Db {
  const isRecord = file === databaseFileOf(dirname(file))
  return new Db(new Database(file, { readonly: true }), isRecord ? new Health(file) : undefined)
}
