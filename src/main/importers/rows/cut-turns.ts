import type { Prompt } from '../../agents/types.ts'
import { requestIn } from '../codex/records.ts'
import type { CutTurn, Sent } from './types.ts'

function linesOf(text: string): string {
  const lines = text.toWellFormed().split('\n')
  return lines.flatMap((line) => line.trim() || []).join('\n')
}

/** Notes go to Codex as lines ahead of the message, and are logged as part of it. */
function isLoggedAs({ text }: Sent, prompt: Prompt): boolean {
  const words = linesOf(text)
  if (!words) return prompt.images.length > 0
  const logged = `\n${linesOf(prompt.text)}\n`
  return [words, linesOf(requestIn(words))].some((form) => logged.includes(`\n${form}\n`))
}

/** Finds the messages of turns that Belay died in among a log's prompts, each of them once. */
export class CutTurns {
  turns: CutTurn[] = []
  /** The messages that were found, or can no longer come. */
  readonly #settled = new Set<string>()

  /** Whether the thread has a row for this prompt. Every prompt must pass here, in order. */
  claim(prompt: Prompt & { byProgram?: boolean }, at: number): boolean {
    const turn = this.turns.find(({ startedAt, closedAt }) => at >= startedAt && at <= closedAt)
    if (!turn) return false
    const awaited = turn.sent.filter(({ id }) => !this.#settled.has(id))
    // Claude Code logs a command in its own words, but says that no terminal sent it.
    const found = prompt.byProgram ? awaited[0] : awaited.find((sent) => isLoggedAs(sent, prompt))
    if (found) this.#settled.add(found.id)
    // Once a terminal has the session, nothing more comes from Belay.
    else if (at > turn.lastRowAt) for (const { id } of awaited) this.#settled.add(id)
    return found !== undefined
  }
}
