import { mkdirSync } from 'node:fs'
import type { Handlers } from '../../shared/contract/define.ts'
import type { engineCalls } from '../../shared/contract/index.ts'
import { createAgentSetup } from '../agent-setup/index.ts'
import { personEnvironment } from '../agents/process/environment.ts'
import { createGrants } from '../approvals/grants.ts'
import { createChanges } from '../changes/index.ts'
import { createConversation } from '../conversation/index.ts'
import { createHistory } from '../history/index.ts'
import { createImports } from '../importers/index.ts'
import { keepVariablesOutOfLog } from '../log/redact.ts'
import { createParallel } from '../parallel/index.ts'
import { createFolderCare } from '../projects/folder-care.ts'
import { createFileSearch, workspaceHandlers } from '../projects/handlers.ts'
import { createRemote, type Remote } from '../remote/index.ts'
import { createReview } from '../review/index.ts'
import { createSearch, type Search } from '../search/index.ts'
import { createStoreCare } from '../store/care.ts'
import { openStore } from '../store/index.ts'
import { createTerminals } from '../terminal/index.ts'
import { threadHandlers } from '../threads/handlers.ts'
import { Threads } from '../threads/threads.ts'
import { createTour } from '../tour/index.ts'
import type { EngineContext } from './context.ts'
import { databaseFileOf } from './data-folder.ts'
import { Events } from './events.ts'
import { findPrograms } from './programs.ts'
import { createSecrets, type Keychain } from './secrets.ts'

/** All of Belay that needs no window. */
export interface Engine extends EngineContext {
  handlers: Handlers<typeof engineCalls>
  /** What was found half done at start-up, and what became of it. */
  recovered: string[]
  setOnScreen(threadId: string | null): void
  /** For an engine that stays up: begins the work that is done in the background. */
  startUpkeep(): void
  serve: Remote['serve']
  close(): Promise<void>
}

/** The caller must be the only engine on this data folder: see `owner.ts`. */
export async function startEngine(
  dataFolder: string,
  env: NodeJS.ProcessEnv,
  keychain?: Keychain,
): Promise<Engine> {
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 })
  const store = openStore(databaseFileOf(dataFolder))
  const events = new Events()
  let person: Promise<Record<string, string>> | undefined
  const environment: EngineContext['environment'] = () =>
    (person ??= personEnvironment(env).then((found) => {
      keepVariablesOutOfLog(found.env)
      if (found.problem) events.emit('problem', { message: found.problem })
      return found.env
    }))
  const context = {
    dataFolder,
    store,
    events,
    environment,
    secrets: createSecrets(store, keychain),
  }

  const search: Search = createSearch(context, () => threads.history.services)
  const threads = new Threads(context, (control) => createHistory(context, control), search.chats)
  const { history } = threads
  const review = createReview(history.services)
  threads.watchActions(review.watcher)
  const changes = createChanges(history.services)
  const conversation = createConversation(context, (id) => threads.runner(id).thread.transcript)
  const fileSearch = createFileSearch()
  const agentSetup = createAgentSetup(context)
  const grants = createGrants(context, threads)
  const terminals = createTerminals(context, threads)
  const parallel = createParallel(context, threads)
  const tour = createTour(context, threads)
  const imports = createImports(context, threads)
  const remote = createRemote({
    ...context,
    threads,
    instructions: review.watcher,
    handlers: () => engine.handlers,
  })
  const folderCare = createFolderCare(context, threads)
  const cares = [folderCare, createStoreCare(context, threads)]
  const parts = [remote, agentSetup, grants, terminals, parallel, tour, imports, search, ...cares]
  const recovered: string[] = []
  // Nothing else listens yet.
  const unsubscribe = events.subscribe(({ name, payload }) => {
    if (name === 'problem') recovered.push(payload.message)
  })
  try {
    threads.recover()
    recovered.push(...(await history.recover()))
  } catch (error) {
    await Promise.allSettled([threads.close(), history.close()])
    store.db.close()
    throw error
  }
  unsubscribe()

  const engine: Engine = {
    ...context,
    recovered,
    handlers: {
      ...workspaceHandlers(context, threads, fileSearch),
      ...folderCare.handlers,
      ...threadHandlers(context, threads),
      ...conversation.handlers,
      ...history.handlers,
      'doctor.programs': async () =>
        findPrograms(dataFolder, await environment(), store.settings.read()),
      ...review.handlers,
      ...changes.handlers,
      ...agentSetup.handlers,
      ...grants.handlers,
      ...terminals.handlers,
      ...parallel.handlers,
      ...tour.handlers,
      ...imports.handlers,
      ...search.handlers,
      ...remote.handlers,
    },
    serve: remote.serve,
    setOnScreen: (threadId) => threads.setOnScreen(threadId),
    startUpkeep() {
      for (const part of [history, ...parts]) part.startUpkeep?.()
    },
    async close() {
      threads.refuseWork()
      await Promise.all(parts.map(async (part) => part.close?.()))
      await threads.close()
      await Promise.all([review.close(), changes.close()])
      await Promise.all([history.close(), conversation.close?.(), fileSearch.close()])
      store.db.close()
    },
  }
  return engine
}
