import type { Handlers } from '../../shared/contract/define.ts'
import type { historyCalls } from '../../shared/contract/history.ts'
import type { EngineContext } from '../engine/context.ts'
import { AppDatabases } from './app-databases.ts'
import { ChangeLists } from './change-lists.ts'
import { Folders } from './folders.ts'
import { historyHandlers } from './handlers.ts'
import { recordsIn } from './records/index.ts'
import { recover } from './recovery.ts'
import type { Services } from './services.ts'
import { threadHistory } from './thread-history.ts'
import type { ThreadControl, ThreadHistory } from './types.ts'
import { Upkeep } from './upkeep.ts'
import { Works } from './works.ts'

export interface History extends ThreadHistory {
  handlers: Handlers<typeof historyCalls>
  /** For the features that read what history has recorded. */
  services: Services
  /** Call before any turn. Ends what a crash left open, and gives sentences for the person. */
  recover(): Promise<string[]>
  /** Has retention and packing run whenever Belay is idle. */
  startUpkeep(): void
  /** Runs them once, now. */
  tidy(): Promise<void>
  close(): Promise<void>
}

export function createHistory(context: EngineContext, threads: ThreadControl): History {
  const { db } = context.store
  const parts = {
    ...context,
    ...recordsIn(db),
    databases: new AppDatabases(context),
  }
  const services: Services = {
    ...parts,
    threads,
    folders: new Folders(parts),
    lists: new ChangeLists(),
    works: new Works(context.events),
  }
  const upkeep = new Upkeep(services)

  return {
    ...threadHistory(services, upkeep),
    services,
    handlers: historyHandlers(services, upkeep),
    recover: () => services.works.run({ label: 'Recovering' }, (work) => recover(services, work)),
    startUpkeep: () => upkeep.start(),
    tidy: () => upkeep.run(),
    async close() {
      await Promise.all([services.works.close(), upkeep.close()])
      await Promise.all([services.folders.close(), services.databases.close()])
    },
  }
}
