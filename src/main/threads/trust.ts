import { realFolder } from '../projects/real-folder.ts'
import type { ThreadModel } from './thread-model.ts'

/** Whether a thread may load its folder's own agent settings, and the question that decides it. */
export class Trust {
  readonly #thread: ThreadModel
  #answer: PromiseWithResolvers<undefined> | undefined

  constructor(thread: ThreadModel) {
    this.#thread = thread
  }

  /**
   * Null while the person has yet to say; the thread then shows the question. A folder with nothing
   * to run is looked at afresh each time, since a pull may bring hooks.
   */
  async check(): Promise<boolean | null> {
    const { agent, folder, services } = this.#thread
    if (this.#stored() !== null) return this.#stored()
    const findings = await agent.codeThatWouldRun(realFolder(folder), await services.environment())
    const trusted = this.#stored() ?? (findings.length === 0 ? true : null)
    const trustQuestion = trusted === null ? findings : null
    if (trustQuestion || this.#thread.live.trustQuestion) this.#thread.set({ trustQuestion })
    return trusted
  }

  /** Resolves once it is known, asking the person if need be. */
  async settled(): Promise<void> {
    while ((await this.check()) === null) await (this.#answer ??= Promise.withResolvers()).promise
  }

  answered(): void {
    this.#thread.set({ trustQuestion: null })
    this.#answer?.resolve(undefined)
    this.#answer = undefined
  }

  #stored(): boolean | null {
    return this.#thread.services.store.projects.get(this.#thread.projectId).trusted
  }
}
