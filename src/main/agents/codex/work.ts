import { once } from 'node:events'
import { STOPPED } from '../tools/outcome.ts'
import type { Action, Actions } from './actions.ts'
import { Refusal, type AppServer } from './app-server.ts'
import { NOT_RUN } from './outcomes.ts'

/** What is running in Codex: each thread's turn, and the commands and subagents that outlast one. */
export class Work {
  /** The row of each subagent, by its thread. */
  readonly subagents = new Map<string, Action>()
  readonly #server: AppServer
  readonly #actions: Actions
  readonly #turns = new Map<string, string>()
  readonly #interrupted = new Set<string>()

  constructor(server: AppServer, actions: Actions) {
    this.#server = server
    this.#actions = actions
  }

  turnOf(threadId: string): string | undefined {
    return this.#turns.get(threadId)
  }

  /** A script of the model's can go on calling tools after its turn. */
  mayAct(threadId: string): boolean {
    const turnId = this.#turns.get(threadId)
    return turnId !== undefined && !this.#interrupted.has(turnId)
  }

  turnStarted(threadId: string, turnId: string): void {
    this.#turns.set(threadId, turnId)
  }

  /** Ends what a turn left open, or lets it go on in the background. */
  async turnEnded(threadId: string, stopped: boolean): Promise<void> {
    this.#interrupted.delete(this.#turns.get(threadId) ?? '')
    this.#turns.delete(threadId)
    const left = this.#actions.of(threadId).filter(({ background }) => !background)
    await Promise.all(
      left.map(async (action) => {
        if (!this.#goesOn(action)) this.#actions.end(action, stopped ? STOPPED : NOT_RUN)
        else if (stopped) await this.stop(action)
        else this.#actions.moveToBackground(action)
      }),
    )
    await this.#actions.settled()
  }

  async interrupt(threadId: string): Promise<void> {
    const turnId = this.#turns.get(threadId)
    if (!turnId || this.#interrupted.has(turnId)) return
    this.#interrupted.add(turnId)
    // Codex ends a command that has only just begun by itself, and calls that a failure.
    for (const action of this.#actions.of(threadId)) action.stopping ||= !action.background
    try {
      await this.#server.request('turn/interrupt', { threadId, turnId })
    } catch (error) {
      const endedByItself = error instanceof Refusal && /active turn/i.test(error.message)
      if (!endedByItself) throw error
    }
  }

  /** Resolves when the command or subagent has ended. An interrupt alone leaves both running. */
  async stop(action: Action): Promise<void> {
    const { signal } = action.life
    action.stopping = true
    const subagent = this.#threadOf(action)
    if (subagent) await this.interrupt(subagent)
    else if (!(await this.#terminate(action))) this.#actions.end(action, STOPPED)
    if (!signal.aborted) await once(signal, 'abort')
  }

  #threadOf(action: Action): string | undefined {
    return [...this.subagents].find(([, row]) => row === action)?.[0]
  }

  #goesOn(action: Action): boolean {
    const isCommand = action.item?.type === 'commandExecution' && action.allowed !== false
    return isCommand || this.#threadOf(action) !== undefined
  }

  /** False if Codex knows no such process. */
  async #terminate({ threadId, call }: Action): Promise<boolean> {
    let cursor: string | null = null
    do {
      const params: object = { threadId, cursor }
      const page = await this.#server.request('thread/backgroundTerminals/list', params)
      const processId = page.data.find(({ itemId }) => itemId === call.id)?.processId
      if (processId) {
        await this.#server.request('thread/backgroundTerminals/terminate', { threadId, processId })
        return true
      }
      cursor = page.nextCursor
    } while (cursor)
    return false
  }
}
