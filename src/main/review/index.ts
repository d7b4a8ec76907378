import type { Handlers } from '../../shared/contract/define.ts'
import type { reviewCalls } from '../../shared/contract/review.ts'
import type { Services } from '../history/services.ts'

export interface Review {
  handlers: Handlers<typeof reviewCalls>
  close(): Promise<void>
}

export function createReview(services: Services): Review {
  void services
  return { handlers: {}, close: () => Promise.resolve() }
}
