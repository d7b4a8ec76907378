import { randomUUID } from 'node:crypto'
import { plural } from '../../../shared/format.ts'
import type { Edit } from '../../../shared/history.ts'
import type { Effect } from '../../../shared/items.ts'
import type { DatabaseSnapshot } from '../../databases/types.ts'
import type { Db } from '../../store/database.ts'
import type { SnapshotId, StoredPath } from '../disk/types.ts'

/** What a restore or a revert does besides writing files. It is stored first, for recovery. */
export interface RewriteIntent {
  /** The edits to cross out, or to stop crossing out. */
  marks: { editId: string; reverted: boolean }[]
  databases: DatabaseSnapshot[]
  /** Once they are loaded, their digests: a server may word a schema afresh as it loads it. */
  digests?: string[]
  /** The threads whose work it touches. */
  threadIds: string[]
  /** A few of the files, with the blob that each is to hold; null for one that is to go. */
  samples: { path: StoredPath; oid: string | null }[]
}

export interface NewEdit {
  projectId: string
  threadId: string | null
  turnId: string | null
  itemId: string | null
  agentId: string | null
  /** An `action` is an agent's or a key's. The others are the person's, unless they name a key. */
  kind: 'action' | 'restore' | 'revert'
  verb: string
  object: string
  checkpointId: string
  /** The only paths that it writes; null if it may write anywhere. */
  named: StoredPath[] | null
  /** What it named that checkpoints don't cover. */
  outside: string[]
  intent: RewriteIntent | null
  /** Set if the undo keys made it. */
  step: 'undo' | 'redo' | null
  /** While it is open: the snapshot that its spans reach. */
  latest: SnapshotId | null
  keyName?: string | null
  /** Set for a line in Activity that changes no file. */
  note?: string | null
}

export interface EditRecord extends NewEdit, Effect {
  id: string
  at: number
  /** The order in which edits ended; null while open. */
  ordinal: number | null
  doubt: string | null
  revertedBy: string | null
  seen: boolean
}

type JsonColumn = 'named' | 'outside' | 'intent'
type Row = Omit<EditRecord, JsonColumn | 'seen'> & Record<JsonColumn, string> & { seen: number }

const AGENT_EDIT = "kind = 'action' AND files > 0"
/** The index of unseen edits has the same words. */
const LISTED = `(${AGENT_EDIT} OR key_name NOT NULL OR note NOT NULL) AND ordinal NOT NULL`
/** An agent's or a key's edit, or a revert of one. Not the person's restore, nor a discard. */
const SHOWN_IN_ACTIVITY = `(kind = 'action' OR key_name NOT NULL OR EXISTS (
  SELECT 1 FROM json_each(edits.intent, '$.marks') AS mark
  JOIN edits AS marked ON marked.id = mark.value ->> 'editId'
  WHERE marked.kind = 'action' OR marked.key_name NOT NULL))`

export function summaryOf(record: EditRecord): Edit {
  const { id, projectId, threadId, itemId, agentId, verb, at, doubt, seen } = record
  const { kind, named, files, added, removed, keyName, note } = record
  const written = (files === 1 && named?.[0]) || plural(files, 'file')
  const object = kind === 'restore' ? `${written} ${record.object}` : record.object
  return {
    ...{ id, projectId, threadId, itemId, agentId, verb, object, at, doubt, seen },
    ...{ files, added, removed, keyName, note },
    certain: record.named !== null,
    reverted: record.revertedBy !== null,
  }
}

export class EditRecords {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  open(edit: NewEdit): EditRecord {
    const id = randomUUID()
    this.#db.run(
      `INSERT INTO edits (id, project_id, thread_id, turn_id, item_id, agent_id, kind, verb, object,
         checkpoint_id, named, outside, intent, step, latest, at, key_name, note)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[id, edit.projectId, edit.threadId, edit.turnId, edit.itemId, edit.agentId, edit.kind],
      ...[edit.verb, edit.object, edit.checkpointId],
      ...[edit.named, edit.outside, edit.intent].map((value) => JSON.stringify(value)),
      ...[edit.step, edit.latest, Date.now(), edit.keyName ?? null, edit.note ?? null],
    )
    return this.get(id)
  }

  reach(id: string, snapshot: SnapshotId): void {
    this.#db.run('UPDATE edits SET latest = ? WHERE id = ?', snapshot, id)
  }

  setIntent(id: string, intent: RewriteIntent): void {
    this.#db.run('UPDATE edits SET intent = ? WHERE id = ?', JSON.stringify(intent), id)
  }

  close(id: string, { files, added, removed }: Effect, doubt: string | null = null): void {
    this.#db.run(
      `UPDATE edits SET files = ?, added = ?, removed = ?, doubt = ?, at = ?, latest = NULL,
         ordinal = (SELECT coalesce(max(ordinal), 0) + 1 FROM edits) WHERE id = ?`,
      ...[files, added, removed, doubt, Date.now(), id],
    )
  }

  delete(id: string): void {
    this.#db.run('DELETE FROM edits WHERE id = ?', id)
  }

  setRevertedBy(id: string, revertId: string | null): void {
    this.#db.run('UPDATE edits SET reverted_by = ? WHERE id = ?', revertId, id)
  }

  /** Work that outlasts its turn is no part of what reverting the turn takes out. */
  detachOpenFromTurn(turnId: string): void {
    this.#db.run('UPDATE edits SET turn_id = NULL WHERE turn_id = ? AND ordinal IS NULL', turnId)
  }

  find(id: string): EditRecord | undefined {
    return this.#select('id = ?', id)[0]
  }

  get(id: string): EditRecord {
    const found = this.find(id)
    if (!found) throw new Error('That edit has dropped out of history.')
    return found
  }

  ofItem(itemId: string): EditRecord | undefined {
    return this.#select('item_id = ?', itemId)[0]
  }

  ofTurn(turnId: string): EditRecord[] {
    return this.#select(`turn_id = ? AND ${AGENT_EDIT} ORDER BY ordinal`, turnId)
  }

  allOpen(): EditRecord[] {
    return this.#select('ordinal IS NULL ORDER BY at')
  }

  newestByAgents(projectId: string, limit: number): EditRecord[] {
    const where = `project_id = ? AND ${LISTED} ORDER BY ordinal DESC LIMIT ?`
    return this.#select(where, projectId, limit)
  }

  /** What keys have done to one file, newest first. */
  byKeysTo(projectId: string, path: StoredPath): EditRecord[] {
    const where = `project_id = ? AND key_name NOT NULL AND files > 0
      AND EXISTS (SELECT 1 FROM json_each(named) WHERE value = ?) ORDER BY ordinal DESC`
    return this.#select(where, projectId, path)
  }

  /** What edit tools have named since then that checkpoints don't cover. */
  outsideSince(projectId: string, at: number): string[] {
    const sql = `SELECT DISTINCT value AS path FROM edits, json_each(outside)
      WHERE project_id = ? AND at >= ?`
    return this.#db.all<{ path: string }>(sql, projectId, at).map(({ path }) => path)
  }

  /** What the undo or the redo key would take back. New work ends the chance to redo. */
  nextStep(
    within: { threadId: string } | { projectId: string },
    direction: 'undo' | 'redo',
  ): EditRecord | undefined {
    const [scope, id] =
      'threadId' in within
        ? ['thread_id = ?', within.threadId]
        : [`project_id = ? AND ${SHOWN_IN_ACTIVITY}`, within.projectId]
    const steps = `${scope} AND ordinal IS NOT NULL AND (files > 0 OR kind != 'action')`
    const last = (where: string): EditRecord | undefined =>
      this.#select(`${steps} AND ${where} ORDER BY ordinal DESC LIMIT 1`, id)[0]
    if (direction === 'undo') return last('step IS NULL AND reverted_by IS NULL')
    const found = last("(step IS NULL OR (step = 'undo' AND reverted_by IS NULL))")
    return found?.step ? found : undefined
  }

  hasUnseen(projectId: string): boolean {
    const sql = `SELECT 1 FROM edits WHERE project_id = ? AND NOT seen AND ${LISTED} LIMIT 1`
    return this.#db.get(sql, projectId) !== undefined
  }

  /** Returns how many were unseen. */
  markSeen(projectId: string, throughId: string): number {
    return this.#db.run(
      `UPDATE edits SET seen = 1 WHERE project_id = ? AND NOT seen AND ${LISTED}
         AND ordinal <= (SELECT ordinal FROM edits WHERE id = ?)`,
      ...[projectId, throughId],
    )
  }

  #select(where: string, ...parameters: (string | number)[]): EditRecord[] {
    const sql = `SELECT id, project_id AS projectId, thread_id AS threadId, turn_id AS turnId,
        item_id AS itemId, agent_id AS agentId, kind, verb, object, checkpoint_id AS checkpointId,
        named, outside, intent, step, latest, at, ordinal, files, added, removed, doubt,
        reverted_by AS revertedBy, seen, key_name AS keyName, note
      FROM edits WHERE ${where}`
    return this.#db.all<Row>(sql, ...parameters).map((row) => ({
      ...row,
      named: JSON.parse(row.named) as StoredPath[] | null,
      outside: JSON.parse(row.outside) as string[],
      intent: JSON.parse(row.intent) as RewriteIntent | null,
      seen: row.seen === 1,
    }))
  }
}
