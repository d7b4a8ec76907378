import { messageOf } from '../../shared/errors.ts'
import type { Notice } from '../../shared/items.ts'

export const failureNotice = (
  title: string,
  advice: string,
  detail: string | null,
  remedies: Notice['remedies'] = ['retry'],
): Notice => ({ level: 'error', title, advice, detail: detail?.trim() || null, remedies })

/** An error that already says what happened and what to do. */
export class AgentFailure extends Error {
  readonly notice: Notice

  constructor(notice: Notice) {
    super([`${notice.title}.`, notice.advice].filter(Boolean).join(' '))
    this.notice = notice
  }
}

export function noticeFor(error: unknown, agentName: string): Notice {
  if (error instanceof AgentFailure) return error.notice
  const advice = 'Your message is kept. Mend the cause below, then try again.'
  return failureNotice(`${agentName} could not start`, advice, messageOf(error))
}
