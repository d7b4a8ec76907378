import { verbOf, type Worded } from '../../shared/action-verb.ts'
import type { ActionItem, ActionKind } from '../../shared/items.ts'
import type { Segment } from '../../shared/timeline.ts'
import type { Db } from '../store/database.ts'

export interface Entry extends Pick<ActionItem, 'id' | 'kind' | 'status' | 'turnId'> {
  label: string
  durationMs: number
}

/** Whether all of an action's time, if it has no start, was spent waiting for the person. */
const ONLY_WAITED = `data ->> 'status' IN ('denied', 'stopped') OR data ->> 'kind' IN ('question', 'plan')`

/** How long a subtask's steps waited. Several cards can be up at once, and that time counts once. */
const STEPS_WAITED = `
  SELECT total(max(0, until - max(since, coalesce(covered, 0)))) FROM (
    SELECT since, until,
      max(until) OVER (ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS covered
    FROM (
      SELECT data ->> 'at' AS since, coalesce(data ->> 'startedAt', data ->> 'endedAt') AS until
      FROM items WHERE thread_id = own.thread_id AND parent_id = own.id AND type = 'action'
        AND iif(data ->> 'startedAt', data ->> 'allowedBy' = 'person', ${ONLY_WAITED})))`

// Background work would dwarf all else, and the agent wasn't waiting for it.
const ENTRIES = `
  SELECT id, position, unfinished, data ->> 'kind' AS kind, data ->> 'status' AS status,
    data ->> 'turnId' AS turnId, data ->> 'verb' AS verb, substr(row_text, 1, 80) AS object,
    data ->> 'exitCode' AS exitCode, data ->> 'startedAt' AS startedAt,
    data ->> 'background' AS background, data ->> 'childCount' AS childCount,
    iif(data ->> 'background' OR (data ->> 'startedAt' IS NULL AND (${ONLY_WAITED})), 0,
      max(0, coalesce((data ->> 'endedAt') - coalesce(data ->> 'startedAt', data ->> 'at'), 0)
        - iif(data ->> 'childCount', (${STEPS_WAITED}), 0))) AS durationMs
  FROM items AS own
  WHERE thread_id = ? AND parent_id = '' AND position >= ? AND type = 'action'
  ORDER BY position`

function merge(run: [Entry, ...Entry[]], previous: Entry | undefined): Segment {
  const timeByKind = new Map<ActionKind, number>()
  for (const { kind, durationMs } of run) {
    timeByKind.set(kind, (timeByKind.get(kind) ?? 0) + durationMs + 1)
  }
  const [kind] = [...timeByKind].reduce((best, next) => (next[1] > best[1] ? next : best))
  const waiting = run.find(({ status }) => status === 'waiting')
  const failed = run.filter(({ status }) => status === 'error')
  const longest = run.reduce((best, next) => (next.durationMs > best.durationMs ? next : best))
  const { id: actionId, label } = waiting ?? failed[0] ?? longest
  return {
    ...{ actionId, label, kind, count: run.length, failed: failed.length },
    waiting: waiting !== undefined,
    durationMs: run.reduce((sum, { durationMs }) => sum + durationMs, 0),
    startsTurn: previous !== undefined && previous.turnId !== run[0].turnId,
  }
}

export function toSegments(entries: Entry[], limit: number): Segment[] {
  const size = Math.max(1, Math.ceil(entries.length / limit))
  return entries.flatMap((first, index) =>
    index % size
      ? []
      : merge([first, ...entries.slice(index + 1, index + size)], entries[index - 1]),
  )
}

type Row = Entry & { position: number; unfinished: number }
type StoredRow = Omit<Row, 'label'> & Worded & { object: string }

function labelled(row: StoredRow): Row {
  const { id, kind, status, turnId, durationMs, position, unfinished } = row
  const label = `${verbOf(row)} ${row.object}`.trim()
  return { id, kind, status, turnId, durationMs, position, unfinished, label }
}

/** Remembers the last thread asked about, so that a refresh reads only what may have changed. */
export class Timelines {
  readonly #db: Db
  #threadId = ''
  #rows: Row[] = []

  constructor(db: Db) {
    this.#db = db
  }

  of(threadId: string, limit: number): Segment[] {
    if (threadId !== this.#threadId) this.#rows = []
    this.#threadId = threadId
    const open = this.#rows.findIndex(({ unfinished }) => unfinished)
    const settled = open < 0 ? this.#rows : this.#rows.slice(0, open)
    const from = (settled.at(-1)?.position ?? -1) + 1
    this.#rows = settled.concat(this.#db.all<StoredRow>(ENTRIES, threadId, from).map(labelled))
    return toSegments(this.#rows, limit)
  }
}
