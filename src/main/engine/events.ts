import type { AppEvent, EventName, Payload } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { logError, logProblem } from '../log/log.ts'

export class Events {
  readonly #listeners = new Set<(event: AppEvent) => void>()

  emit<Name extends EventName>(name: Name, payload: Payload<Name>): void {
    const event = { name, payload } as AppEvent
    if (event.name === 'problem') logProblem(event.payload.message)
    this.#tell(event)
  }

  #tell(event: AppEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  subscribe(listener: (event: AppEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /** Shows the person a failure that no caller is waiting to hear of. */
  report(what: string, error: unknown): void {
    console.error(what, error)
    logError(what, error)
    this.#tell({ name: 'problem', payload: { message: `${what}: ${messageOf(error)}` } })
  }

  /** For work that nothing waits on. `what` says what its failure means. */
  inBackground(what: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => this.report(what, error))
  }
}
