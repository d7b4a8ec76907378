import type { AppEvent } from '../../shared/contract/index.ts'
import type { ThreadState } from '../../shared/thread-state.ts'

const MOST_LINES = 8
const MOST_CHARACTERS = 70

const oneLine = (text: string): string => {
  const letters = [...text.replace(/\s+/g, ' ').trim()]
  return letters.slice(0, MOST_CHARACTERS).join('') + (letters.length > MOST_CHARACTERS ? '…' : '')
}

/** Each request holds up one agent. A background command, such as a dev server, is no agent. */
function isWorking({ turn, background, requests, trustQuestion }: ThreadState): boolean {
  const agents = Number(turn !== null) + background.filter(({ kind }) => kind === 'subtask').length
  return trustQuestion === null && agents > requests.length
}

/** What is running in all threads, as the engine's events tell it. */
export class RunningWork {
  readonly #busy = new Map<string, ThreadState>()
  readonly #inTerminal = new Set<string>()

  take({ name, payload }: AppEvent): void {
    if (name === 'thread.state') {
      if (payload.turn || payload.background.length > 0) this.#busy.set(payload.threadId, payload)
      else this.#busy.delete(payload.threadId)
    } else if (name === 'terminal.changed') {
      const runs = payload.terminals.some(({ kind, ended }) => kind === 'agent' && !ended)
      if (runs) this.#inTerminal.add(payload.threadId)
      else this.#inTerminal.delete(payload.threadId)
    } else if (name === 'thread.deleted') {
      this.#busy.delete(payload.threadId)
      this.#inTerminal.delete(payload.threadId)
    }
  }

  /** Whether some agent can get on without the person. */
  get isWorking(): boolean {
    return this.#busy.values().some(isWorking)
  }

  /** A line for each thing that quitting would stop. */
  describe(titleOf: (threadId: string) => string): string[] {
    const named = (threadId: string): string => `“${oneLine(titleOf(threadId))}”`
    const threads = [...this.#busy.values()]
    const lines = [
      ...threads
        .filter(({ turn }) => turn)
        .map(
          (one) => `${named(one.threadId)} is ${isWorking(one) ? 'working' : 'waiting for you'}`,
        ),
      ...[...this.#inTerminal].map((threadId) => `${named(threadId)} is open in the terminal`),
      ...threads.flatMap(({ threadId, background }) =>
        background.map(({ title }) => `${oneLine(title)}, in the background of ${named(threadId)}`),
      ),
    ]
    if (lines.length <= MOST_LINES) return lines
    return [...lines.slice(0, MOST_LINES - 1), `and ${lines.length - MOST_LINES + 1} more`]
  }
}
