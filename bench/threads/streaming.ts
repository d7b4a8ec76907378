import { EventEmitter, on } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { say, ScriptedModel } from '../../src/main/testing/scripted-model.ts'
import { GROWTH_PER_PARSE } from '../../src/renderer/markdown/pace.ts'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { median } from '../measure.ts'
import { Content, TABLE_HEAD } from './content.ts'
import { inTurns, open, Rig, type Figure } from './rig.ts'
import type { Seeded, SeededThread } from './seed.ts'
import type { Window } from './window.ts'

const CHUNK = 24
const CHUNKS_PER_SAMPLE = 40

/** Each gives a reply's opening, and a way to make one more piece of it. */
const SHAPES = {
  mixed: ['', (content) => `${content.block()}\n\n`],
  list: ['', (content) => `${content.listItem()}\n`],
  table: [`${TABLE_HEAD}\n`, (content) => `${content.tableRow()}\n`],
  code: ['```ts\n', (content) => `${content.codeLine()}\n`],
  'table under text': [`**Results:**\n${TABLE_HEAD}\n`, (content) => `${content.tableRow()}\n`],
  'code in a list': ['1. Write this:\n\n   ```ts\n', (content) => `   ${content.codeLine()}\n`],
  'after a definition': ['[INFO]: started\n\n', (content) => `${content.block()}\n\n`],
  'nested list': ['- Files\n', (content) => `  ${content.listItem()}\n`],
  quote: ['', (content) => `> ${content.sentence()}\n`],
  paragraph: ['', (content) => `${content.sentence()}\n`],
} satisfies Record<string, [string, (content: Content) => string]>
type Shape = keyof typeof SHAPES

/** The shapes of the `shapes` report. */
export const SPECIAL_SHAPES = (Object.keys(SHAPES) as Shape[]).filter((shape) => shape !== 'mixed')
/** These are parsed whole now and then, so a sample must go on until it has paid for that. */
const PACED: Shape[] = ['nested list', 'quote', 'paragraph']

function piecesOf(shape: Shape, length: number, seed: number): string {
  const content = new Content(seed)
  let text = ''
  while (text.length < length) text += SHAPES[shape][1](content)
  return text
}

const chunksOf = (text: string): string[] => text.match(new RegExp(`.{1,${CHUNK}}`, 'gs')) ?? []

interface Reply {
  thread: SeededThread
  length: () => number
  write: (text: string) => void
  /** Resolves once the text is drawn. */
  draw: (text: string) => Promise<unknown>
}

/** The built-in agent, on a model whose replies are written from here. */
class Replies {
  readonly #window: Window
  readonly #model: ScriptedModel
  readonly #seed: Seeded
  #count = 0

  constructor(window: Window, model: ScriptedModel, seed: Seeded) {
    this.#window = window
    this.#model = model
    this.#seed = seed
  }

  async newThread(): Promise<SeededThread> {
    const { id } = await this.#window.call('threads.create', { projectId: this.#seed.projectId })
    const title = `Reply ${++this.#count}`
    await this.#window.call('threads.setAgent', { threadId: id, agentId: 'builtin' })
    await this.#window.call('threads.rename', { threadId: id, title })
    return { id, title, items: 0 }
  }

  async begin(thread: SeededThread): Promise<Reply> {
    const source = new EventEmitter()
    const pieces = on(source, 'piece')
    async function* text(): AsyncGenerator<string> {
      for await (const [piece] of pieces) yield piece as string
    }
    const cue = `Go on (${++this.#count})`
    this.#model.on(cue, say(text()))
    await this.#window.call('threads.send', {
      threadId: thread.id,
      message: { text: cue, images: [] },
    })
    let length = 0
    const write = (piece: string): void => {
      length += piece.length
      source.emit('piece', piece)
    }
    const draw = async (piece: string): Promise<unknown> => {
      await this.#window.probe('expectText', thread.id, length + piece.length)
      write(piece)
      return this.#window.probe('streamed')
    }
    await draw('Here it is.\n\n')
    return { thread: { ...thread, items: 0 }, length: () => length, write, draw }
  }
}

async function withReplies<Value>(
  seed: Seeded,
  use: (window: Window, replies: Replies) => Promise<Value>,
): Promise<Value> {
  using rig = new Rig(seed)
  const model = await ScriptedModel.start()
  try {
    return await rig.belay(async (window) => {
      await window.probe('summarized')
      const own = { provider: 'openai-compatible', model: 'local', address: model.url } as const
      const builtin = { ...DEFAULT_SETTINGS.builtin, ...own }
      await window.call('settings.update', { patch: { builtin } })
      return use(window, new Replies(window, model, seed))
    })
  } finally {
    model.close()
  }
}

/** The CPU time of the page's thread: script, style, layout, paint and garbage collection. */
async function rendererMs(window: Window): Promise<number> {
  type Metrics = { metrics: { name: string; value: number }[] }
  const { metrics } = await window.send<Metrics>('Performance.getMetrics')
  return (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? NaN) * 1000
}

/** Colours come late, and for all of a block at once. */
async function untilColoured(window: Window): Promise<void> {
  const expression = `document.querySelector('article[aria-busy=true] pre span') !== null`
  type Found = { result: { value: boolean } }
  for (const end = Date.now() + 120_000; Date.now() < end; await delay(100)) {
    if ((await window.send<Found>('Runtime.evaluate', { expression })).result.value) return
  }
  throw new Error('The long code block got no colours, so it cannot be compared with a short one.')
}

interface StreamOptions {
  shape?: Shape
  length?: number
  samples?: number
}

/** Both sides start with the same chunks, each once the one before is drawn. */
export function stream(
  seed: Seeded,
  { shape = 'mixed', length = 200_000, samples = 5 }: StreamOptions = {},
): Promise<Figure> {
  return withReplies(seed, async (window, replies) => {
    await window.send('Performance.enable')
    const long = await replies.begin(seed.long)
    await long.draw(SHAPES[shape][0] + piecesOf(shape, length, 1))
    let sample = 0
    const perChunk = async (reply: Reply): Promise<number> => {
      const untilParsed =
        reply === long && PACED.includes(shape) ? reply.length() * GROWTH_PER_PARSE : 0
      const size = Math.max(CHUNK * CHUNKS_PER_SAMPLE, untilParsed + CHUNK)
      const chunks = chunksOf(piecesOf(shape, size, 100 + sample))
      await open(window, reply.thread, false)
      await window.probe('replyShows', 'Here it is.')
      if (reply === long && SHAPES[shape][0].includes('```')) await untilColoured(window)
      await window.probe('atRest')
      const before = await rendererMs(window)
      for (const chunk of chunks) await reply.draw(chunk)
      return ((await rendererMs(window)) - before) / chunks.length
    }
    const fresh = async (): Promise<number> => {
      sample++
      const reply = await replies.begin(await replies.newThread())
      if (SHAPES[shape][0]) await reply.draw(SHAPES[shape][0])
      const ms = await perChunk(reply)
      await window.call('threads.stop', { threadId: reply.thread.id })
      return ms
    }
    // The first chunks pay for loading and compiling, which would flatter the ratio.
    await fresh()
    return { ...(await inTurns(samples, () => perChunk(long), fresh)), unit: 'ms' }
  })
}

const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? NaN

/** Each thread gets 50 chunks a second, the long one on screen, while ten keys a second are typed. */
export function eightStreams(
  seed: Seeded,
): Promise<{ frameMs: number; keyMs: number; usualKeyMs: number }> {
  return withReplies(seed, async (window, replies) => {
    const all = [await replies.begin(seed.long)]
    while (all.length < 8) all.push(await replies.begin(await replies.newThread()))
    await open(window, { ...seed.long, items: 0 })
    await window.probe('listed')
    const chunks = chunksOf(piecesOf('mixed', 50_000, 1))
    let next = 0
    const writing = setInterval(() => {
      for (const reply of all) reply.write(chunks[next % chunks.length] ?? '')
      next++
    }, 20)
    try {
      await delay(1000)
      const watching = window.probe<{ frames: number[]; keys: number[] }>('watchFrames', 6000)
      const presses = []
      for (let key = 0; key < 58; key++)
        presses.push(await delay(100).then(() => [window.press('x')]))
      const [{ frames, keys }] = await Promise.all([watching, Promise.all(presses.flat())])
      return { frameMs: p95(frames), keyMs: p95(keys), usualKeyMs: median(keys) }
    } finally {
      clearInterval(writing)
    }
  })
}
