import { z } from 'zod'
import { fileDiff } from './diff.ts'
import { actionItem, todo } from './items.ts'
import { question } from './requests.ts'

/** An action's input and outcome in a form that can be drawn, whichever agent made it. */
export const actionBody = z.discriminatedUnion('type', [
  /** Its output is read apart, with `actions.output`. */
  z.object({ type: z.literal('terminal'), command: z.string(), cwd: z.string() }),
  z.object({ type: z.literal('read'), path: z.string(), startLine: z.number(), text: z.string() }),
  z.object({ type: z.literal('image'), path: z.string(), dataUrl: z.string() }),
  /** Against the file as it was just before the action. If it never ran, what it proposed. */
  z.object({ type: z.literal('edit'), diff: fileDiff }),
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
