import type {
  SDKAPIRetryMessage,
  SDKAssistantMessageError,
  SDKRateLimitInfo,
  SDKResultMessage,
} from '@anthropic-ai/claude-agent-sdk'
import type { Notice } from '../../../shared/items.ts'
import type { Retrying, UsageLimit } from '../../../shared/thread-state.ts'
import { failureNotice } from '../failure.ts'

const KEPT = 'Your message is kept.'
const UNAVAILABLE = [
  "The model's service is unavailable",
  'Wait a moment, then try again.',
] as const

const API_FAILURES: Partial<Record<SDKAssistantMessageError, readonly [string, string]>> = {
  authentication_failed: [
    'Claude Code is signed out',
    'Run "claude" in a terminal and sign in with /login, or check your API key. Then try again.',
  ],
  rate_limit: ['Claude Code is rate-limited', 'Wait for the limit to reset, then try again.'],
  billing_error: [
    'Claude Code has no credit left',
    "Check your account's billing, then try again.",
  ],
  model_not_found: ['That model is not available', 'Pick another model, then try again.'],
  overloaded: UNAVAILABLE,
  server_error: UNAVAILABLE,
}

export function resultFailure(
  result: SDKResultMessage,
  apiError: SDKAssistantMessageError | undefined,
): Notice {
  const detail = result.subtype === 'success' ? result.result : result.errors.join('\n')
  const lost =
    result.subtype !== 'success' &&
    (result.startup_failure_reason === 'resume_target_not_found' ||
      detail.includes('No conversation found'))
  if (lost) {
    const advice = `${KEPT} You can start fresh, but the agent has lost the context of everything above.`
    return failureNotice("Claude Code's saved session is gone", advice, detail, ['fresh-start'])
  }
  const [title, advice] = (apiError && API_FAILURES[apiError]) ?? [
    'Claude Code stopped with an error',
    'Mend the cause below, then try again.',
  ]
  return failureNotice(title, `${advice} ${KEPT}`, detail)
}

export function crashFailure(exit: string, lastWords: string): Notice {
  const advice = `Try again to carry on where it left off. If it keeps happening, update Claude Code. ${KEPT}`
  return failureNotice('Claude Code crashed', advice, `${exit}\n${lastWords}`)
}

const RETRY_CAUSES: Partial<Record<SDKAssistantMessageError, string>> = {
  authentication_failed: 'The login was refused',
  rate_limit: 'Rate-limited',
  overloaded: 'The service is overloaded',
}

export function describeRetry(message: SDKAPIRetryMessage): Retrying {
  const { error, error_status: status } = message
  const answered = status ? `The service answered ${status}` : "The service can't be reached"
  return {
    cause: RETRY_CAUSES[error] ?? answered,
    attempt: message.attempt,
    maxAttempts: message.max_retries,
    nextAt: Date.now() + message.retry_delay_ms,
  }
}

const LIMIT_NAMES: Record<string, string> = {
  five_hour: '5-hour limit',
  seven_day: 'Weekly limit',
  seven_day_opus: 'Weekly Opus limit',
  seven_day_sonnet: 'Weekly Sonnet limit',
  overage: 'Extra usage',
}

export const describeLimit = (info: SDKRateLimitInfo): UsageLimit => ({
  name: LIMIT_NAMES[info.rateLimitType ?? ''] ?? 'Usage limit',
  used: info.utilization ?? null,
  reached: info.status === 'rejected',
  resetsAt: info.resetsAt ? info.resetsAt * 1000 : null,
})
