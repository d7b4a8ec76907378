import type { Handlers } from '../../shared/contract/define.ts'
import type { changesCalls } from '../../shared/contract/changes.ts'
import type { Services } from '../history/services.ts'

export interface Changes {
  handlers: Handlers<typeof changesCalls>
  close(): Promise<void>
}

export function createChanges(services: Services): Changes {
  void services
  return { handlers: {}, close: () => Promise.resolve() }
}
