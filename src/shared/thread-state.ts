import { z } from 'zod'
import { grant } from './approvals.ts'
import { imageRef } from './items.ts'
import { request } from './requests.ts'
import { choices, id, time, trustFinding } from './workspace.ts'

export const message = z.object({ text: z.string(), images: z.array(imageRef) })
export type Message = z.infer<typeof message>

const queuedMessage = message.extend({ id })
export type QueuedMessage = z.infer<typeof queuedMessage>

const usageLimit = z.object({
  /** Such as "5-hour limit". */
  name: z.string(),
  /** From 0 to 1, where the agent says. */
  used: z.number().nullable(),
  reached: z.boolean(),
  resetsAt: time.nullable(),
})
export type UsageLimit = z.infer<typeof usageLimit>

const contextUse = z.object({ usedTokens: z.number(), maxTokens: z.number() })
export type ContextUse = z.infer<typeof contextUse>

const retrying = z.object({
  cause: z.string(),
  attempt: z.number(),
  maxAttempts: z.number(),
  nextAt: time,
})
export type Retrying = z.infer<typeof retrying>

/** Everything about an open thread but its items. */
export const threadState = z.object({
  threadId: id,
  choices,
  /** The turn in progress. */
  turn: z
    .object({
      id,
      startedAt: time,
      phase: z.enum(['checkpoint', 'starting', 'working', 'compacting', 'stopping']),
      retrying: retrying.nullable(),
    })
    .nullable(),
  queue: z.array(queuedMessage),
  /** After a stop, a failure or a restart, queued messages wait for the person to send them. */
  queuePaused: z.boolean(),
  requests: z.array(request),
  /** Set while the person has to say whether to trust the folder. Messages queue until then. */
  trustQuestion: z.array(trustFinding).nullable(),
  /** Commands and subagents that go on by themselves. */
  background: z.array(
    z.object({
      actionId: id,
      kind: z.enum(['command', 'subtask']),
      title: z.string(),
      since: time,
    }),
  ),
  grants: z.array(z.object({ id, grant })),
  context: contextUse.nullable(),
  limits: z.array(usageLimit),
  latestTodosId: id.nullable(),
  /** The notice whose remedies still apply. */
  remedyItemId: id.nullable(),
})
export type ThreadState = z.infer<typeof threadState>
