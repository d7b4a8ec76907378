import { z } from 'zod'
import { imageRef } from '../items.ts'
import { answer } from '../requests.ts'
import { message, threadState } from '../thread-state.ts'
import { agentOptions, choices, id, threadSummary } from '../workspace.ts'
import { call } from './define.ts'

const thread = { threadId: id }

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const

export const threadCalls = {
  /** Gives the project's empty thread, making one if there is none. */
  'threads.create': call({ projectId: id }, threadSummary),
  'threads.rename': call({ ...thread, title: z.string().trim().min(1).max(200) }),
  'threads.archive': call({ ...thread, archived: z.boolean() }),
  'threads.delete': call(thread),
  /** With `peek`, it only reads: the folder's first checkpoint and trust check don't begin. */
  'threads.open': call(
    { ...thread, peek: z.boolean().optional() },
    z.object({ state: threadState, draft: message }),
  ),
  'threads.saveDraft': call({ ...thread, draft: message }),
  'threads.choose': call({ ...thread, patch: choices.partial() }),
  /** Only until its first message. The project's next threads get this agent too. */
  'threads.setAgent': call({ ...thread, agentId: id }),
  /** Starts the agent if need be, so ask only when a picker opens. */
  'threads.agentOptions': call(thread, agentOptions),

  /** Starts a turn, or queues behind the one in progress. Once it resolves, the message is stored and the draft cleared. */
  'threads.send': call({ ...thread, message }),
  'threads.stop': call(thread),
  /** Runs the failed turn again. `fresh` starts the agent without its earlier context. */
  'threads.retry': call({ ...thread, fresh: z.boolean() }),
  /** The person's latest messages in this thread's project, newest first, this thread's ahead. */
  'threads.recall': call(thread, z.array(z.string())),

  'queue.edit': call({ ...thread, messageId: id, text: z.string() }),
  'queue.remove': call({ ...thread, messageId: id }),
  /** Sends this message next: an agent that steers takes it at once, and any other is stopped first. */
  'queue.sendNow': call({ ...thread, messageId: id }),

  'requests.answer': call({ ...thread, requestId: id, answer }),
  'grants.revoke': call({ ...thread, grantId: id }),
  'background.stop': call({ ...thread, actionId: id }),

  'images.add': call({ ...thread, mediaType: z.enum(IMAGE_TYPES), base64: z.base64() }, imageRef),
  'images.read': call({ imageId: id }, z.object({ dataUrl: z.string() })),
}

export const threadEvents = {
  'thread.state': threadState,
  /** The person may want to know about this even while looking elsewhere. */
  'thread.attention': z.object({
    ...thread,
    cause: z.enum(['request', 'finished', 'failed']),
    requestId: id.nullable(),
    text: z.string(),
  }),
}
