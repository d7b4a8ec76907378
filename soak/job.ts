import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { say, type Block } from '../src/main/testing/scripted-model.ts'
import type { Agent } from './cast.ts'
import type { Dice } from './dice.ts'

/** Longer than any run, so that one which is left over is still there to be found. */
const LINGER = 'sleep 86400'
const HELD_WORD_MS = 500

async function* words(count: number, eachMs = 20): AsyncIterable<string> {
  for (let word = 0; word < count; word++) {
    yield 'climbing 🧗 '
    await delay(eachMs)
  }
}

interface Place {
  agent: Agent
  folder: string
  /** Outside every project. */
  gates: string
  thread: number
}

/**
 * One message and what the model does about it. At one point it holds until it is released, in the
 * middle of a reply, a command or an approval. That keeps eight turns open at little cost, and makes
 * the amount of work follow the number of kills rather than the machine's speed.
 */
export class Job {
  readonly text: string
  readonly lastWords: string
  readonly hold: 'reply' | 'command' | 'approval'
  /** Behind the turn before it, when that has ended, or into the middle of it. */
  readonly sent: 'queued' | 'after' | 'now'
  readonly steps: (() => Block[])[]
  isReleased = false
  readonly #gate: string

  constructor({ agent, folder, gates, thread }: Place, number: number, dice: Dice) {
    const name = `${thread}-${number}`
    this.text = `Do job ${name}.`
    this.lastWords = `Finished ${name}.`
    this.hold = dice.pick(['reply', 'command', 'approval'] as const)
    this.sent = dice.percent(10) ? 'now' : dice.pick(['queued', 'after'] as const)
    this.#gate = join(gates, name)

    const own = `thread-${thread}`
    const waiting = `sh -c "until [ -e '${this.#gate}' ]; do sleep 0.5; done"`
    const line = [
      `(setsid ${LINGER} >/dev/null 2>&1 &)`,
      `mkdir -p ${own} && rm -f ${own}/job-*`,
      `for n in 1 2 3 4; do echo "${name} $n" | tee ${own}/part-$n; done`,
      `chmod ${dice.pick(['+x', '-x'])} ${own}/part-1`,
      `echo ${name} >> shared.log`,
      this.hold === 'command' ? waiting : 'true',
    ].join('; ')
    const calls = dice.shuffled([
      agent.write(join(folder, own, `job-${name} é.txt`), `Written in ${name}\n`),
      agent.command(line),
    ])
    if (dice.percent(25)) calls.unshift(agent.background(dice.pick([LINGER, waiting])))
    this.steps = [
      ...calls.map((call) => () => [say(words(4)), call]),
      () => [say(this.#reply(this.hold === 'reply'))],
    ]
  }

  release(): void {
    if (!this.isReleased) writeFileSync(this.#gate, '')
    this.isReleased = true
  }

  async *#reply(holds: boolean): AsyncIterable<string> {
    yield* words(4)
    while (holds && !this.isReleased) yield* words(1, HELD_WORD_MS)
    yield this.lastWords
  }
}
