import { call } from '../bridge.ts'
import { afterPlanCommand } from './completion.ts'
import { deliverDraft, draftOf, isBlank } from './drafts.ts'

export function sendDraft(threadId: string): void {
  if (isBlank(draftOf(threadId))) return
  deliverDraft(threadId, async (typed) => {
    const task = afterPlanCommand(typed.text)
    if (task !== null) await call('threads.choose', { threadId, patch: { planning: true } })
    const message = { ...typed, text: task ?? typed.text }
    if (!isBlank(message)) await call('threads.send', { threadId, message })
  })
}

/** Denies a request with the draft as the reason. A reason is only text, so images stay in the box. */
export function denyWithDraft(threadId: string, requestId: string): void {
  deliverDraft(
    threadId,
    ({ text }) =>
      call('requests.answer', { threadId, requestId, answer: { type: 'deny', reason: text } }),
    { text: '', images: draftOf(threadId).images },
  )
}
