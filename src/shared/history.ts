import { z } from 'zod'
import { formatCount } from './format.ts'
import { effect } from './items.ts'
import { id, time } from './workspace.ts'

const changedFile = z.object({
  path: z.string(),
  kind: z.enum(['file', 'symlink', 'database', 'folder']),
  change: z.enum(['created', 'modified', 'deleted']),
})
export type ChangedFile = z.infer<typeof changedFile>

/** Main keeps the changes behind `listId`, so that line counts and diffs can be fetched by index. */
export const fileList = z.object({ listId: id, files: z.array(changedFile) })
export type FileList = z.infer<typeof fileList>

export const checkpoint = z.object({
  id,
  /** A `safety` checkpoint holds what a restore or a revert was about to overwrite. */
  kind: z.enum(['turn', 'turn-end', 'action', 'safety', 'manual', 'automatic']),
  /** Given by the person. A named checkpoint never expires, but for “Before KEY edits”. */
  name: z.string().nullable(),
  label: z.string(),
  at: time,
  threadId: id.nullable(),
  hasDatabase: z.boolean(),
})
export type Checkpoint = z.infer<typeof checkpoint>

/** What one action of an agent or a key changed on disk, or a note. */
export const edit = effect.extend({
  id,
  projectId: id,
  threadId: id.nullable(),
  itemId: id.nullable(),
  agentId: id.nullable(),
  verb: z.string(),
  object: z.string(),
  at: time,
  /** True for an edit tool. Anything else only ran while the files changed. */
  certain: z.boolean(),
  /** Why the writer can't be told, as the end of a sentence. */
  doubt: z.string().nullable(),
  reverted: z.boolean(),
  seen: z.boolean(),
  /** The key that made it, which may since have been revoked. */
  keyName: z.string().nullish(),
  /** Set if it changed no file, and so can't be reverted. */
  note: z.string().nullish(),
})
export type Edit = z.infer<typeof edit>

/**
 * Whose changes a restore of one file takes out. Where the thread and others both changed it, the
 * thread's part can be taken out alone (`both`) or can't (`tangled`).
 */
const owner = z.enum(['thread', 'both', 'tangled', 'unsure', 'others'])
export type Owner = z.infer<typeof owner>

const previewFile = changedFile.extend({ owner, who: z.string() })
export type PreviewFile = z.infer<typeof previewFile>

const previewDatabase = z.object({
  key: z.string(),
  label: z.string(),
  /** The titles of other threads that use it. */
  sharedWith: z.array(z.string()),
  /** Why it can't be put back. */
  problem: z.string().nullable(),
})
export type PreviewDatabase = z.infer<typeof previewDatabase>

export const busyThread = z.object({ threadId: id, title: z.string() })

export const restoreScope = z.enum(['everything', 'thread'])
export type RestoreScope = z.infer<typeof restoreScope>

export const restoreTarget = z.union([
  z.object({ itemId: id }),
  /** With `path`, that file alone. */
  z.object({ checkpointId: id, path: z.string().optional() }),
])
export type RestoreTarget = z.infer<typeof restoreTarget>

export const restorePreview = z.object({
  id,
  projectId: id,
  /** The thread that "this thread" means; null for a restore from Version history. */
  threadId: id.nullable(),
  /** Ends "Restore files to …". */
  point: z.string(),
  caption: z.string(),
  at: time,
  /** `change` is what the restore would do to the file. */
  files: z.array(previewFile),
  /** For each scope, a list that runs parallel to `files`. */
  listIds: z.record(restoreScope, id),
  databases: z.array(previewDatabase),
  /** Sentences about HEAD having moved, and databases that don't go back. */
  notes: z.array(z.string()),
  notCovered: z.array(z.object({ path: z.string(), reason: z.string() })),
  busy: z.array(busyThread),
})
export type RestorePreview = z.infer<typeof restorePreview>

const done = z.object({
  outcome: z.literal('done'),
  text: z.string(),
  /** Reverting this takes the step back. */
  editId: id,
  /** The safety checkpoint: restoring it takes the step back too. */
  undo: id,
  /** What didn't go back with the rest, such as a database whose server is down. */
  problems: z.array(z.string()),
})
export type Done = z.infer<typeof done>

/** The files were written, but Belay's own record of that failed. */
const unrecorded = z.object({ outcome: z.literal('unrecorded'), cause: z.string(), undo: id })
export type Unrecorded = z.infer<typeof unrecorded>

export const restoreOutcome = z.discriminatedUnion('outcome', [
  done,
  unrecorded,
  /** The preview no longer holds, so nothing was written. */
  z.object({ outcome: z.literal('stale') }),
  z.object({ outcome: z.literal('busy'), threads: z.array(busyThread) }),
])
export type RestoreOutcome = z.infer<typeof restoreOutcome>

export const revertTarget = z.union([
  z.object({ itemId: id }),
  z.object({ editIds: z.array(id).min(1) }),
])
export type RevertTarget = z.infer<typeof revertTarget>

const laterWork = z.object({
  text: z.string(),
  threadId: id.nullable(),
  itemId: id.nullable(),
})
export type LaterWork = z.infer<typeof laterWork>

export const revertOutcome = z.discriminatedUnion('outcome', [
  done,
  unrecorded,
  z.object({
    outcome: z.literal('conflict'),
    subject: z.string(),
    /** The first of `total` files. */
    files: z.array(z.object({ path: z.string(), later: z.array(laterWork) })),
    total: z.number(),
    /** A checkpoint from just before, for going back with the later work too. */
    before: restoreTarget.nullable(),
  }),
  /** Others may have written these files. Ask the person, and call again with `confirmed`. */
  z.object({
    outcome: z.literal('unsure'),
    subject: z.string(),
    doubt: z.string(),
    list: fileList,
  }),
  z.object({ outcome: z.literal('gone') }),
  z.object({ outcome: z.literal('failed'), cause: z.string() }),
  z.object({ outcome: z.literal('nothing'), text: z.string() }),
])
export type RevertOutcome = z.infer<typeof revertOutcome>

export const trashedFile = changedFile.extend({
  trashId: id,
  /** What deleted it. */
  by: z.string(),
  at: time,
  expiresAt: time,
})
export type TrashedFile = z.infer<typeof trashedFile>

export const workProgress = z.object({
  workId: id,
  label: z.string(),
  cancellable: z.boolean(),
  phase: z.enum(['scanning', 'saving', 'writing', 'database', 'importing']),
  done: z.number(),
  total: z.number().nullable(),
})
export type WorkProgress = z.infer<typeof workProgress>

/** "a, b and 3 more". */
export function listSome(names: string[], limit = 3): string {
  const rest = names.length - limit
  const shown = rest > 0 ? [...names.slice(0, limit), `${formatCount(rest)} more`] : names
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('')
}
