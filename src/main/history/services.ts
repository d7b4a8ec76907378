import type { EngineContext } from '../engine/context.ts'
import type { AppDatabases } from './app-databases.ts'
import type { ChangeLists } from './change-lists.ts'
import type { Folders } from './folders.ts'
import type { CheckpointRecords } from './records/checkpoints.ts'
import type { EditRecords } from './records/edits.ts'
import type { SpanRecords } from './records/spans.ts'
import type { TrashRecords } from './records/trash.ts'
import type { ThreadControl } from './types.ts'
import type { Works } from './works.ts'

export interface Records {
  checkpoints: CheckpointRecords
  edits: EditRecords
  spans: SpanRecords
  trash: TrashRecords
}

/** What every part of history is given. */
export interface Services extends EngineContext, Records {
  threads: ThreadControl
  folders: Folders
  databases: AppDatabases
  lists: ChangeLists
  works: Works
}
