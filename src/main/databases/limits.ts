export interface Limits {
  /** How long to wait for a lock that another program holds. */
  lockMs: number
  saveMs: number
  restoreMs: number
  /** The largest SQLite file, or dump as SQL text. */
  bytes: number
}

export const DEFAULT_LIMITS: Limits = {
  lockMs: 10_000,
  saveMs: 2 * 60_000,
  restoreMs: 15 * 60_000,
  bytes: 1024 ** 3,
}

export const CANCELLED = 'It was cancelled.'

export function lockedMessage({ lockMs }: Limits): string {
  return `Another program kept it locked for more than ${lockMs / 1000} s.`
}

export function tooLargeMessage({ bytes }: Limits): string {
  return `It is larger than the limit of ${Number((bytes / 1024 ** 2).toPrecision(4))} MB.`
}

/** A signal whose reason is an error that can be shown. Call `end` when the work is over. */
export function deadline(
  ms: number,
  cancels: (AbortSignal | undefined)[] = [],
): { signal: AbortSignal; end: () => void } {
  const controller = new AbortController()
  const cancelled = AbortSignal.any(cancels.filter((signal) => signal !== undefined))
  const cancel = (): void => controller.abort(new Error(CANCELLED))
  const timer = setTimeout(
    () => controller.abort(new Error(`It took longer than the limit of ${ms / 1000} s.`)),
    ms,
  )
  if (cancelled.aborted) cancel()
  cancelled.addEventListener('abort', cancel)
  const end = (): void => {
    clearTimeout(timer)
    cancelled.removeEventListener('abort', cancel)
  }
  return { signal: controller.signal, end }
}

/** For a step that does harm if it stops half-way. Only a fresh time limit ends it. */
export function withoutCancel<Job extends { limits: Limits; signal: AbortSignal }>(job: Job): Job {
  return { ...job, signal: AbortSignal.timeout(job.limits.restoreMs) }
}
