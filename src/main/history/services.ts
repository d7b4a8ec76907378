import type { EngineContext } from '../engine/context.ts'
import type { AppDatabases } from './app-databases.ts'
import type { ChangeLists } from './change-lists.ts'
import type { Folders } from './folders.ts'
import type { Records } from './records/index.ts'
import type { ThreadControl } from './types.ts'
import type { Works } from './works.ts'

/** What every part of history is given. */
export interface Services extends EngineContext, Records {
  threads: ThreadControl
  folders: Folders
  databases: AppDatabases
  lists: ChangeLists
  works: Works
}
