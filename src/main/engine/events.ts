import type { AppEvent, EventName, Payload } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { logError, logProblem } from '../log/log.ts'
import { StoreFault } from '../store/faults.ts'

export class Events {
  readonly #listeners = new Set<(event: AppEvent) => void>()
  #toldFault: StoreFault | undefined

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
    // A full disk fails everything at once, with one error that says all there is to say.
    if (error === this.#toldFault && error) return
    if (error instanceof StoreFault) this.#toldFault = error
    const message = error instanceof StoreFault ? error.message : `${what}: ${messageOf(error)}`
    console.error(what, error)
    logError(what, error)
    this.#tell({ name: 'problem', payload: { message } })
  }

  /** For work that nothing waits on. `what` says what its failure means. */
  inBackground(what: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => this.report(what, error))
  }
}
