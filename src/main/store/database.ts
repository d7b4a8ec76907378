import Database from 'better-sqlite3'
import { messageOf } from '../../shared/errors.ts'
import { MIGRATIONS } from './migrations/index.ts'

type Parameter = string | number | Uint8Array | null

/** Belay's own SQLite database, with its statements cached. */
export class Db {
  readonly #connection: Database.Database
  readonly #statements = new Map<string, Database.Statement<Parameter[]>>()

  constructor(connection: Database.Database) {
    this.#connection = connection
  }

  get file(): string {
    return this.#connection.name
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.#prepare(sql).run(...parameters).changes
  }

  // The row type is the caller's word for what the SQL selects.
  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[]
  }

  iterate<Row>(sql: string, ...parameters: Parameter[]): IterableIterator<Row> {
    return this.#prepare(sql).iterate(...parameters) as IterableIterator<Row>
  }

  transaction<Value>(work: () => Value): Value {
    return this.#connection.transaction(work)()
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

  close(): void {
    this.#connection.close()
  }

  #prepare(sql: string): Database.Statement<Parameter[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare<Parameter[]>(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}

function migrate(connection: Database.Database): void {
  const version = Number(connection.pragma('user_version', { simple: true }))
  if (version > MIGRATIONS.length) {
    throw new Error('it was written by a newer version of Belay. Update Belay to open it.')
  }
  connection.pragma('journal_mode = WAL')
  MIGRATIONS.slice(version).forEach((migration, index) => {
    connection.transaction(() => {
      connection.exec(migration)
      connection.pragma(`user_version = ${version + index + 1}`)
    })()
  })
}

export function openDatabase(file: string): Db {
  let connection: Database.Database | undefined
  try {
    connection = new Database(file)
    migrate(connection)
    connection.pragma('synchronous = NORMAL')
    connection.pragma('foreign_keys = ON')
    return new Db(connection)
  } catch (error) {
    connection?.close()
    throw new Error(`Belay's database ${file} can't be opened: ${messageOf(error)}`, {
      cause: error,
    })
  }
}

/** A second connection, for a worker. */
export const openReadOnly = (file: string): Db => new Db(new Database(file, { readonly: true }))
