import { z } from 'zod'
import { tokens } from './agents.ts'
import { lineCounts } from './diff.ts'
import { id, time } from './workspace.ts'

export const imageRef = z.object({ id, mediaType: z.string() })
export type ImageRef = z.infer<typeof imageRef>

/** The checkpoint from before a turn or an action, or why there is none. */
const checkpointMark = z.union([
  z.object({ id }),
  z.object({
    error: z.string(),
    switchedOff: z.boolean().optional(),
    /** The turn ran outside Belay. `switchedOff` is set too, since nothing failed. */
    imported: z.boolean().optional(),
    /** The row was copied into a fork, and its checkpoint stayed with the original. */
    copied: z.boolean().optional(),
  }),
])
export type CheckpointMark = z.infer<typeof checkpointMark>

/** What checkpoints show to have changed on disk. */
export const effect = lineCounts.extend({ files: z.number() })
export type Effect = z.infer<typeof effect>

export const todo = z.object({
  text: z.string(),
  status: z.enum(['pending', 'active', 'done']),
})
export type Todo = z.infer<typeof todo>

export const actionKind = z.enum([
  'terminal',
  'read',
  'edit',
  'search',
  'web',
  'subtask',
  'skill',
  'question',
  'plan',
  'todos',
  'code',
  'handbook',
  'automation',
  'workflow',
  'knowledge',
  'other',
])
export type ActionKind = z.infer<typeof actionKind>

const base = z.object({
  id,
  /** Its index among the thread's top-level items, or among its parent's children. */
  position: z.number(),
  /** The subtask action that this belongs to. */
  parentId: id.nullable(),
  turnId: id.nullable(),
  at: time,
  /** In an imported thread: the first message of the rewound branch that this top-level item is on. */
  rewound: id.optional(),
})

const userItem = base.extend({
  type: z.literal('user'),
  text: z.string(),
  images: z.array(imageRef),
  pinned: z.boolean(),
  /** It joined a turn that was already under way. */
  steered: z.boolean().optional(),
  /** Null while it is being saved. */
  checkpoint: checkpointMark.nullable(),
})

const replyItem = base.extend({
  type: z.literal('reply'),
  text: z.string(),
  streaming: z.boolean(),
  pinned: z.boolean(),
})

const reasoningItem = base.extend({
  type: z.literal('reasoning'),
  text: z.string(),
  streaming: z.boolean(),
  durationMs: z.number().nullable(),
})

export const actionItem = base.extend({
  type: z.literal('action'),
  tool: z.string(),
  kind: actionKind,
  /** The row reads `verb object`: "Edited" and "src/a.ts". */
  verb: z.string(),
  object: z.string(),
  /** `pending` is proposed but not yet allowed; `waiting` has a card up. */
  status: z.enum(['pending', 'waiting', 'running', 'done', 'error', 'denied', 'stopped']),
  background: z.boolean(),
  exitCode: z.number().nullable(),
  /** A few words from the result, such as "4 matches". */
  summary: z.string().nullable(),
  model: z.string().nullable(),
  /** When it was allowed to run, if Belay saw that. */
  startedAt: time.optional(),
  endedAt: time.nullable(),
  allowedBy: z.enum(['mode', 'grant', 'person']).nullable(),
  childCount: z.number(),
  /** Null for an action that can't write. */
  checkpoint: checkpointMark.nullable(),
  effect: effect.nullable(),
  reverted: z.boolean(),
})

const todosItem = base.extend({
  type: z.literal('todos'),
  todos: z.array(todo),
  /** The action that last changed the list. */
  actionId: id.optional(),
})

/** Opens a turn that no message started, such as one after background work ends. */
const wakeItem = base.extend({
  type: z.literal('wake'),
  checkpoint: checkpointMark.nullable(),
})

const turnEndItem = base.extend({
  type: z.literal('turn-end'),
  outcome: z.enum(['done', 'stopped', 'failed']),
  durationMs: z.number(),
  costUsd: z.number().nullable(),
  tokens: tokens.optional(),
  effect: effect.nullable(),
  reverted: z.boolean(),
})

export const notice = z.object({
  level: z.enum(['info', 'warning', 'error']),
  /** What happened. */
  title: z.string(),
  /** What to do about it. */
  advice: z.string().nullable(),
  /** The agent's or the system's own words. */
  detail: z.string().nullable(),
  /** Buttons, which apply only while `ThreadState.remedyItemId` is this item. */
  remedies: z.array(z.enum(['retry', 'fresh-start', 'settings'])),
  /** Offers to restore the files to before this message. */
  restoreItemId: id.optional(),
})
export type Notice = z.infer<typeof notice>

const noticeItem = base.extend({ type: z.literal('notice'), ...notice.shape })

/** One row of a conversation. Large payloads are fetched apart. */
export const item = z.discriminatedUnion('type', [
  userItem,
  replyItem,
  reasoningItem,
  actionItem,
  todosItem,
  wakeItem,
  turnEndItem,
  noticeItem,
])
export type Item = z.infer<typeof item>
export type ItemOf<Type extends Item['type']> = Extract<Item, { type: Type }>
export type ActionItem = ItemOf<'action'>
