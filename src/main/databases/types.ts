export type DatabaseEngine = 'sqlite' | 'postgres' | 'mysql'

/** Which database, without its credentials: safe to store, show and log. */
export interface DatabaseRef {
  engine: DatabaseEngine
  /** Equal for two references to the same database, from whichever folder. */
  key: string
  /** For people: `data/dev.sqlite`, or `shop on localhost:5432`. */
  label: string
  /** The absolute path of a SQLite file. */
  file: string | null
  /** False for a server that isn't on this machine. */
  local: boolean
}

export interface Discovery {
  databases: DatabaseRef[]
  /** What the `.env` files name that can't be saved, such as an unknown engine. */
  notCovered: { label: string; reason: string }[]
}

/** A saved database. It is plain JSON, and holds no password. */
export interface DatabaseSnapshot {
  id: string
  database: DatabaseRef
  bytes: number
  /** Equal for two snapshots of unchanged contents, where the engine lets that be told. */
  digest: string
}

export interface DatabaseAccess {
  folder: string
  /** Keys of the servers elsewhere that the person opted in to for this project. */
  allowedRemote: string[]
  signal?: AbortSignal
}

/** Work on one database is serialised. Each error's message is a sentence that names the cause. */
export interface Databases {
  discover(folder: string): Promise<Discovery>
  save(database: DatabaseRef, access: DatabaseAccess): Promise<DatabaseSnapshot>
  /** Loads a snapshot into the database that it came from, whatever `.env` says now. */
  restore(snapshot: DatabaseSnapshot, access: DatabaseAccess): Promise<void>
  remove(snapshotId: string): Promise<void>
  /** Deletes what a crash left behind: every stored file but these snapshots'. Call when idle. */
  removeAllBut(keep: () => string[]): Promise<void>
  /** The dump and restore programs, as found. */
  tools(): Promise<{ name: string; path: string | null; version: string | null }[]>
  close(): Promise<void>
}
