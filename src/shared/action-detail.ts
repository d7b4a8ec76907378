import { z } from 'zod'
import { fileDiff } from './diff.ts'
import { actionItem, todo } from './items.ts'
import { question } from './requests.ts'

/**
 * What a diff was computed against, where the disk couldn't say: the replaced fragment, the version
 * that the thread wrote or read earlier, a new file, or one whose earlier version isn't known.
 */
const diffBasis = z.enum(['fragment', 'written', 'read', 'new', 'unknown'])
export type DiffBasis = z.infer<typeof diffBasis>

/** An action's input and outcome in a form that can be drawn, whichever agent made it. */
export const actionBody = z.discriminatedUnion('type', [
  /** Its output is read apart, with `actions.output`. */
  z.object({ type: z.literal('terminal'), command: z.string(), cwd: z.string() }),
  z.object({ type: z.literal('read'), path: z.string(), startLine: z.number(), text: z.string() }),
  z.object({ type: z.literal('image'), path: z.string(), dataUrl: z.string() }),
  /** With no `basis`, against the file as it was just before the action. */
  z.object({ type: z.literal('edit'), diff: fileDiff, basis: diffBasis.optional() }),
  /** One action's changes to several files, as it proposed them. */
  z.object({ type: z.literal('edits'), diffs: z.array(fileDiff) }),
  z.object({ type: z.literal('code'), code: z.string(), language: z.string() }),
  z.object({
    type: z.literal('question'),
    questions: z.array(question),
    answers: z.array(z.array(z.string())).nullable(),
  }),
  z.object({ type: z.literal('plan'), plan: z.string() }),
  z.object({ type: z.literal('todos'), todos: z.array(todo) }),
  /** Nothing to draw but the call and its result. */
  z.object({ type: z.literal('call') }),
])
export type ActionBody = z.infer<typeof actionBody>

export const actionDetail = z.object({
  action: actionItem,
  body: actionBody,
  /** The tool's input, as indented JSON. */
  call: z.string(),
  /** What the agent was told. Null until the action ends. */
  result: z.string().nullable(),
  /** How long the action's turn took. Null while it runs. */
  turnMs: z.number().nullable(),
})
export type ActionDetail = z.infer<typeof actionDetail>
