import { rmSync } from 'node:fs'
import { engineCalls } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { firstScreenFileOf } from './data-folder.ts'
import { createDispatch } from './dispatch.ts'
import { startEngine, type Engine } from './engine.ts'
import { waitForLock, type Lock } from './lock.ts'
import type { Keychain } from './secrets.ts'
import { askForFolder, Connection } from './socket/connection.ts'
import type { OwnerKind } from './socket/messages.ts'
import { SocketServer } from './socket/server.ts'
import { VERSION } from './version.ts'

interface OwnerOptions {
  dataFolder: string
  env: NodeJS.ProcessEnv
  kind: OwnerKind
  lock: Lock
  keychain?: Keychain
  afterLeaving?: () => Promise<void>
}

/** The engine of a locked data folder, and its server, not yet listening. Closing it frees the lock. */
export async function startOwner(
  options: OwnerOptions,
): Promise<{ engine: Engine; server: SocketServer }> {
  const { dataFolder, env, kind, lock, keychain, afterLeaving } = options
  const start = async (): Promise<Engine> => {
    // It would keep the text of a thread that is deleted now.
    if (kind !== 'window') rmSync(firstScreenFileOf(dataFolder), { force: true })
    return startEngine(dataFolder, env, keychain)
  }
  const engine = await start().catch((error: unknown) => {
    lock.release()
    throw error
  })
  const server = new SocketServer({
    ...{ dataFolder, afterLeaving, events: engine.events },
    dispatch: createDispatch(engineCalls, engine.handlers),
    greet: () => ({
      ...{ kind, pid: process.pid, version: VERSION },
      // An engine that stays up shows these itself.
      recovered: kind === 'one-shot' ? engine.recovered.splice(0) : [],
    }),
  })
  async function close(): Promise<void> {
    try {
      await server.close()
    } finally {
      await engine.close().finally(() => lock.release())
    }
  }
  return { engine: { ...engine, close }, server }
}

const HELD_BY = {
  window:
    "Belay's window is open on this data folder. Close it, or switch the server on in its Settings.",
  server: '"belay serve" is running on this data folder. Use Belay through it, or stop it first.',
}
const DEAF = { events: [], onEvent: () => undefined, onFolderWanted: () => undefined }
const GREETING_MS = 2000

/** An owner that stays up would be waited for in vain. */
async function refuseIfHeld(dataFolder: string, kind: 'window' | 'server'): Promise<void> {
  const connection = await Connection.open(dataFolder, DEAF, AbortSignal.timeout(GREETING_MS))
  await connection?.leave()
  const holder = connection?.greeting.kind
  // Where a window finds another, that one is quitting: it has let go of the single-instance lock.
  if (holder === 'server' || (holder === 'window' && kind === 'server'))
    throw new Error(HELD_BY[holder])
}

/** Waits for any one-shot engine to end, and takes the data folder over. */
export async function startLastingEngine(
  options: Pick<OwnerOptions, 'dataFolder' | 'env' | 'keychain'> & {
    kind: 'window' | 'server'
    signal?: AbortSignal
  },
): Promise<Engine> {
  const { dataFolder, kind, signal } = options
  let tries = 0
  const lock = await waitForLock(dataFolder, async () => {
    signal?.throwIfAborted()
    if (tries % 25 === 0) await refuseIfHeld(dataFolder, kind)
    if (tries++ === 0) console.error('Waiting for a belay command to finish.')
    return askForFolder(dataFolder)
  })
  const { engine, server } = await startOwner({ ...options, lock })
  // It is of use even where commands can't reach it.
  await server.listen().catch((error: unknown) => engine.recovered.push(messageOf(error)))
  return engine
}
