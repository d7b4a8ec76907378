import type { Db } from '../../store/database.ts'
import { CheckpointRecords } from './checkpoints.ts'
import { EditRecords } from './edits.ts'
import { SpanRecords } from './spans.ts'
import { TrashRecords } from './trash.ts'

export interface Records {
  checkpoints: CheckpointRecords
  edits: EditRecords
  spans: SpanRecords
  trash: TrashRecords
}

export const recordsIn = (db: Db): Records => ({
  checkpoints: new CheckpointRecords(db),
  edits: new EditRecords(db),
  spans: new SpanRecords(db),
  trash: new TrashRecords(db),
})
