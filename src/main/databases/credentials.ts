import { isLocal, keyOf, type Connection } from './connection.ts'
import { findDatabases } from './discovery/discover.ts'
import { ConnectionRefused } from './engine.ts'
import type { SnapshotStore } from './storage/snapshot-store.ts'
import type { DatabaseAccess, DatabaseRef } from './types.ts'

async function namedByEnv(
  key: string,
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<Connection | undefined> {
  const { found } = await findDatabases(folder, env)
  return found.find(({ ref }) => ref.key === key)?.connection
}

/**
 * What `.env` says, then what worked for the latest snapshot: the state that a restore replaces
 * must be saved even after `.env` was changed or broken.
 */
export async function* connectionsForSave(
  { engine, key, file }: DatabaseRef,
  folder: string,
  env: NodeJS.ProcessEnv,
  store: SnapshotStore,
): AsyncGenerator<Connection> {
  if (engine === 'sqlite' && file !== null) {
    yield { engine, file }
    return
  }
  const current = await namedByEnv(key, folder, env)
  if (current) yield current
  const earlier = (await store.manifests()).filter(({ connection }) => keyOf(connection) === key)
  // A project with a wrong password doesn't borrow another project's.
  const latest = earlier.find((saved) => saved.folder === folder) ?? (current ? null : earlier[0])
  if (latest) yield latest.connection
}

/** The address is always the snapshot's own. Only a login is taken from `.env`. */
export async function* connectionsForRestore(
  saved: Connection,
  folder: string,
  env: NodeJS.ProcessEnv,
): AsyncGenerator<Connection> {
  if (saved.engine !== 'sqlite') {
    const current = await namedByEnv(keyOf(saved), folder, env)
    if (current?.engine === saved.engine) yield { ...current, host: saved.host }
  }
  yield saved
}

/** Every use of a database passes through here, and so through the check on servers elsewhere. */
export async function withFirstAccepted<Result>(
  connections: AsyncIterable<Connection>,
  { allowedRemote }: DatabaseAccess,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  let refusal: ConnectionRefused | undefined
  const tried = new Set<string>()
  for await (const connection of connections) {
    if (!isLocal(connection) && !allowedRemote.includes(keyOf(connection))) {
      throw new Error('Its server is not on this machine, and this project has not opted in to it.')
    }
    const login = connection.engine === 'sqlite' ? '' : `${connection.user}\0${connection.password}`
    if (tried.has(login)) continue
    tried.add(login)
    try {
      return await work(connection)
    } catch (error) {
      if (!(error instanceof ConnectionRefused)) throw error
      refusal ??= error
    }
  }
  throw refusal ?? new Error("The project's .env files no longer name it.")
}
