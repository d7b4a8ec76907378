import type { ActionBody } from '../../../shared/action-detail.ts'
import type { FileDiff } from '../../../shared/diff.ts'
import type { ActionItem } from '../../../shared/items.ts'
import type { Db } from '../../store/database.ts'
import { fileUses, type FileUse } from '../shell/file-uses.ts'

export interface EditDiff extends FileDiff {
  /** It holds only the replaced text, so it may not fit the file even if nobody else wrote it. */
  isFragment: boolean
}

/** An action that ran, and may have read or written a file. */
export interface FileAction extends Pick<ActionItem, 'id' | 'kind' | 'object' | 'status'> {
  /** `needless` is for an action that Belay let run knowing that it couldn't write. */
  checkpoint: 'saved' | 'missing' | 'needless'
}

// An imported action has no `allowedBy`, and neither has one that was refused before it ran.
const ACTIONS = `
SELECT id, data ->> 'kind' AS kind, data ->> 'object' AS object, data ->> 'status' AS status,
  CASE WHEN data ->> '$.checkpoint.id' NOT NULL THEN 'saved'
    WHEN data ->> 'checkpoint' IS NULL AND data ->> 'allowedBy' NOT NULL THEN 'needless'
    ELSE 'missing' END AS checkpoint
FROM items WHERE thread_id = ? AND type = 'action'
  AND (data ->> 'status' = 'done' OR coalesce(data ->> 'allowedBy', data ->> 'exitCode') NOT NULL)
ORDER BY seq`

/** Reads a thread's stored actions, and remembers what its commands name. */
export class StoredActions {
  readonly #db: Db
  readonly #home: string
  readonly #uses = new Map<string, FileUse[]>()

  constructor(db: Db, home: string) {
    this.#db = db
    this.#home = home
  }

  of(threadId: string): FileAction[] {
    return this.#db.all<FileAction>(ACTIONS, threadId)
  }

  beganAt(threadId: string): number {
    const sql = `SELECT data ->> 'at' AS at FROM items
      WHERE thread_id = ? AND parent_id = '' ORDER BY position LIMIT 1`
    return this.#db.get<{ at: number }>(sql, threadId)?.at ?? Date.now()
  }

  /** Empty for anything but a command. */
  uses(actionId: string): FileUse[] {
    let uses = this.#uses.get(actionId)
    if (!uses) {
      const body = this.#body(actionId)
      uses = body?.type === 'terminal' ? fileUses(body.command, body.cwd, this.#home) : []
      this.#uses.set(actionId, uses)
    }
    return uses
  }

  /** Null for anything but an edit whose earlier version is known. */
  diff(actionId: string): EditDiff | null {
    const body = this.#body(actionId)
    if (body?.type !== 'edit' || body.basis === 'unknown') return null
    return { ...body.diff, isFragment: body.basis === 'fragment' }
  }

  #body(actionId: string): ActionBody | undefined {
    const sql = 'SELECT body FROM action_details WHERE item_id = ?'
    const row = this.#db.get<{ body: string }>(sql, actionId)
    return row && (JSON.parse(row.body) as ActionBody)
  }
}
