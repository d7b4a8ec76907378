import { z } from 'zod'
import { grant, mode } from './approvals.ts'
import { fileDiff } from './diff.ts'
import { id, time } from './workspace.ts'

export const question = z.object({
  text: z.string(),
  header: z.string(),
  multiple: z.boolean(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
})
export type Question = z.infer<typeof question>

/** Exactly what an action would do. */
const preview = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), command: z.string(), cwd: z.string() }),
  z.object({ type: z.literal('diff'), diff: fileDiff }),
  z.object({ type: z.literal('diffs'), diffs: z.array(fileDiff) }),
  z.object({ type: z.literal('call'), tool: z.string(), input: z.string() }),
  /** Something to be set up: its facts, then its text in full. */
  z.object({
    type: z.literal('fields'),
    fields: z.array(z.object({ label: z.string(), value: z.string() })),
    text: z.string(),
  }),
])
export type Preview = z.infer<typeof preview>

/** What the person wants to run in place of what was proposed. Paths are absolute. */
export const revision = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), command: z.string() }),
  /** The file's whole content afterwards, which is also how dropped hunks are given. */
  z.object({ type: z.literal('file'), path: z.string(), content: z.string() }),
  /** Another file to read. */
  z.object({ type: z.literal('path'), path: z.string() }),
])
export type Revision = z.infer<typeof revision>

/** A waiting call as the person can edit it. A path is relative if it is in the project. */
export const editableCall = z.object({
  revision,
  /** Stands for the file as it is now. Null for anything but a file's content. */
  version: z.string().nullable(),
})
export type EditableCall = z.infer<typeof editableCall>

/** What allowing an edited call would do. */
export const revisionReview = z.object({
  preview,
  version: editableCall.shape.version,
  warning: z.string().nullable(),
  /** The agent can't take it, so its own call is declined and it is handed this version. */
  handsBack: z.boolean(),
})
export type RevisionReview = z.infer<typeof revisionReview>

const base = z.object({
  id,
  actionId: id,
  since: time,
  /** One line, for the sidebar and notifications: "Run npm test". */
  title: z.string(),
  /** What the subagent that asks was told to do, if one asks. */
  subtask: z.string().nullable(),
})

export const request = z.discriminatedUnion('type', [
  base.extend({
    type: z.literal('approval'),
    /** Completes "The agent wants to …": "run a command". */
    wants: z.string(),
    preview,
    /** What "Allow for session" covers. Empty if it isn't on offer. */
    offer: z.array(grant),
    warning: z.string().nullable(),
    /** What the person can change before allowing it. */
    editable: z.enum(['command', 'file', 'path']).optional(),
  }),
  base.extend({ type: z.literal('question'), questions: z.array(question) }),
  base.extend({ type: z.literal('plan'), plan: z.string() }),
])
export type Request = z.infer<typeof request>
export type RequestOf<Type extends Request['type']> = Extract<Request, { type: Type }>

export const answer = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('allow'),
    forSession: z.boolean(),
    /** Grants the offer to the whole project instead. */
    always: z.boolean().optional(),
    /** What to run instead, and the version of its file that the person saw. It takes no grant. */
    edited: editableCall.optional(),
  }),
  /** Fits every request: it denies an action, dismisses a question, or keeps planning. */
  z.object({ type: z.literal('deny'), reason: z.string() }),
  /** For each question in order, the chosen labels and any free text. */
  z.object({ type: z.literal('answers'), answers: z.array(z.array(z.string())) }),
  z.object({
    type: z.literal('approve-plan'),
    edits: z.enum(['accept', 'ask']),
    /** The plan as approved, which the person may have edited. */
    plan: z.string(),
  }),
])
export type Answer = z.infer<typeof answer>

/** Why an action ran. */
export const approvalRecord = z.object({
  mode,
  planning: z.boolean(),
  /** The grants that covered it, and whose they were. */
  grants: z.array(z.object({ grant, scope: z.enum(['session', 'project', 'agent']) })),
  /** What the agent proposed, if the person edited that. */
  proposed: preview.optional(),
})
export type ApprovalRecord = z.infer<typeof approvalRecord>
