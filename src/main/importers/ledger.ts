import { randomBytes } from 'node:crypto'
import type { Db } from '../store/database.ts'
import type { Progress } from './progress.ts'
import type { CutTurn, Sent, Span } from './rows/types.ts'

/** Begins the id of every item and turn that comes from a log. */
export const FROM_LOG = 'log-'

export interface SessionKey {
  agentId: string
  sessionId: string
}

/** A session's log, and the thread that it is stored in. */
export interface Entry extends SessionKey {
  threadId: string
  path: string
  prefix: string
  cancelled: boolean
  progress: Progress | null
}

type Row = Omit<Entry, 'cancelled' | 'progress'> & { cancelled: number; progress: string | null }

const ENTRIES = `SELECT agent_id AS agentId, session_id AS sessionId, thread_id AS threadId, path,
  prefix, cancelled, progress FROM imports`
const SESSION = 'WHERE agent_id = ? AND session_id = ?'
const OWN_TURNS = `thread_id = ? AND id NOT GLOB '${FROM_LOG}*'`

const toEntry = (row: Row): Entry => ({
  ...row,
  cancelled: row.cancelled === 1,
  progress: JSON.parse(row.progress ?? 'null') as Progress | null,
})

export const nameOf = ({ agentId, sessionId }: SessionKey): string => `${agentId} ${sessionId}`

/** Which sessions have threads, and how far their logs are stored. */
export class Ledger {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  find({ agentId, sessionId }: SessionKey): Entry | undefined {
    const row = this.#db.get<Row>(`${ENTRIES} ${SESSION}`, agentId, sessionId)
    return row && toEntry(row)
  }

  /** A thread that started afresh has several. This is the latest. */
  ofThread(threadId: string): Entry | undefined {
    const row = this.#db.get<Row>(`${ENTRIES} WHERE thread_id = ? ORDER BY rowid DESC`, threadId)
    return row && toEntry(row)
  }

  add({ agentId, sessionId }: SessionKey, threadId: string, path: string): Entry {
    const prefix = FROM_LOG + randomBytes(6).toString('hex')
    this.#db.run(
      'INSERT INTO imports (agent_id, session_id, thread_id, path, prefix) VALUES (?, ?, ?, ?, ?)',
      ...[agentId, sessionId, threadId, path, prefix],
    )
    return { agentId, sessionId, threadId, path, prefix, cancelled: false, progress: null }
  }

  setPath({ agentId, sessionId }: SessionKey, path: string): void {
    this.#db.run(`UPDATE imports SET path = ? ${SESSION}`, path, agentId, sessionId)
  }

  setCancelled(threadId: string, cancelled: boolean): void {
    this.#db.run('UPDATE imports SET cancelled = ? WHERE thread_id = ?', +cancelled, threadId)
  }

  setProgress({ agentId, sessionId }: SessionKey, progress: Progress): void {
    const json = JSON.stringify(progress)
    this.#db.run(`UPDATE imports SET progress = ? ${SESSION}`, json, agentId, sessionId)
  }

  /** For a session that Belay ran: its thread, or null if that was deleted. */
  threadThatRan({ agentId, sessionId }: SessionKey): string | null | undefined {
    const sql = `SELECT thread_id AS id FROM agent_sessions ${SESSION}`
    return this.#db.get<{ id: string | null }>(sql, agentId, sessionId)?.id
  }

  /** By `nameOf`: the thread of each imported session, and null for each that Belay ran. */
  known(): Map<string, string | null> {
    const columns = 'agent_id AS agentId, session_id AS sessionId'
    const rows = this.#db.all<SessionKey & { threadId: string | null }>(
      `SELECT ${columns}, thread_id AS threadId FROM imports
       UNION ALL SELECT ${columns}, NULL FROM agent_sessions`,
    )
    return new Map(rows.map((row) => [nameOf(row), row.threadId]))
  }

  /** The stretches of time whose records the thread has without the log. */
  ownSpans(entry: Entry): Span[] {
    const turns = this.#db.all<{ from: number; to: number }>(
      `SELECT started_at AS "from", coalesce(ended_at, ?) AS "to" FROM turns WHERE ${OWN_TURNS}`,
      ...[Date.now(), entry.threadId],
    )
    const spans = turns.map(({ from, to }): Span => [from, to])
    if (this.threadThatRan(entry) !== entry.threadId) return spans
    // A fork's log begins with the turns that its thread was given.
    const sql = 'SELECT created_at AS at FROM threads WHERE id = ?'
    return [[0, this.#db.get<{ at: number }>(sql, entry.threadId)?.at ?? 0], ...spans]
  }

  /** The failed turns. Their agents may have logged a prompt of Belay's after their last rows. */
  cutTurns({ threadId }: Entry): CutTurn[] {
    const turns = this.#db.all<{ id: string; startedAt: number; lastRowAt: number }>(
      `SELECT id, started_at AS startedAt, ended_at AS lastRowAt FROM turns
       WHERE ${OWN_TURNS} AND outcome = 'failed'`,
      threadId,
    )
    if (turns.length === 0) return []
    // Codex gets the answer to a plan as a prompt.
    const rows = this.#db.all<Sent & { turnId: string; type: string; at: number }>(
      `SELECT id, type, data ->> 'turnId' AS turnId, data ->> 'at' AS at,
         iif(type = 'user', data -> 'text', json_quote(result)) AS text
       FROM items LEFT JOIN action_details ON item_id = id
       WHERE thread_id = ? AND parent_id = '' AND id NOT GLOB '${FROM_LOG}*'
         AND (type IN ('user', 'turn-end') OR (type = 'action' AND data ->> 'kind' = 'plan' AND result != ''))
       ORDER BY position`,
      threadId,
    )
    const byTurn = Map.groupBy(rows, ({ turnId }) => turnId)
    return turns.map(({ id, startedAt, lastRowAt }) => {
      const own = byTurn.get(id) ?? []
      const closedAt = own.find(({ type }) => type === 'turn-end')?.at ?? lastRowAt
      // As JSON, because SQLite would garble half a character.
      const sent = own
        .filter(({ type }) => type !== 'turn-end')
        .map((row) => ({ id: row.id, text: JSON.parse(row.text) as string }))
      return { startedAt, lastRowAt, closedAt, sent }
    })
  }
}
