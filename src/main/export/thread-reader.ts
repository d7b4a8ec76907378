import { stripVTControlCharacters } from 'node:util'
import { verbOf } from '../../shared/action-verb.ts'
import { describeTurnEnd, formatCost, formatDuration, plural } from '../../shared/format.ts'
import type { ActionItem, Item, ItemOf } from '../../shared/items.ts'
import { ChunkStore } from '../store/chunks.ts'
import type { Db } from '../store/database.ts'
import { endsOfChunks, endsOfText, type Ends } from '../store/ends.ts'
import { ImageStore } from '../store/images.ts'
import { ItemStore } from '../store/items.ts'
import { actionBlocks, remarkOn, todoList, type Excerpts } from './action-blocks.ts'
import type { Block, Section } from './types.ts'

/** Of an action's longer texts, half this is kept from each end. Messages are never cut. */
const LONGEST = 200_000
const PAGE = 200

const REWOUND = 'What follows was rewound, and the conversation went on without it.'
const RESUMED = 'The rewound part ends here.'

/** As a terminal would leave it: a line that was drawn again keeps its last drawing. */
const asShown = (output: string): string =>
  stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')

export const formatMoment = (at: number): string =>
  new Date(at).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })

function closingLine({
  outcome,
  durationMs,
  costUsd,
  effect,
  reverted,
}: ItemOf<'turn-end'>): string {
  return [
    describeTurnEnd(outcome, durationMs),
    costUsd !== null && formatCost(costUsd),
    effect?.files && `${plural(effect.files, 'file')} changed`,
    reverted && 'reverted',
  ]
    .filter(Boolean)
    .join(' · ')
}

/** Turns a stored thread into blocks, holding only a page of it at a time. */
export class ThreadReader implements Excerpts {
  /** How many texts have lost their middle so far. */
  cuts = 0
  readonly #chunks: ChunkStore
  readonly #items: ItemStore
  readonly #images: ImageStore
  readonly #threadId: string
  readonly #agentName: string

  constructor(db: Db, threadId: string, agentName: string) {
    this.#chunks = new ChunkStore(db)
    this.#items = new ItemStore(db, this.#chunks)
    this.#images = new ImageStore(db)
    this.#threadId = threadId
    this.#agentName = agentName
  }

  *blocks(): Generator<Block> {
    yield* this.#childrenOf(null)
    if (this.cuts === 0) return
    const where = `in ${plural(this.cuts, 'place')}, each marked`
    yield { type: 'note', text: `Very long text was cut ${where}. Belay has all of it.` }
  }

  text(label: string, text: string, language = ''): Block[] {
    return this.#excerpt(label, language, endsOfText(text, LONGEST))
  }

  output(actionId: string): Block[] {
    const { head, leftOut, tail } = endsOfChunks(this.#chunks, actionId, LONGEST)
    return this.#excerpt('Output', '', { head: asShown(head), leftOut, tail: asShown(tail) })
  }

  #excerpt(label: string, language: string, { head, leftOut, tail }: Ends): Block[] {
    const start: Block = { type: 'code', label, language, text: head }
    if (leftOut === 0) return head ? [start] : []
    this.cuts++
    const note = `${plural(leftOut, 'character is', 'characters are')} left out here.`
    return [start, { type: 'note', text: note }, { type: 'code', label: '', language, text: tail }]
  }

  *#childrenOf(parentId: string | null): Generator<Block> {
    let branch: string | undefined
    for (let from = 0; ;) {
      const page = this.#items.page(this.#threadId, parentId, from, PAGE)
      for (const item of page) {
        if (item.rewound !== branch) yield { type: 'note', text: item.rewound ? REWOUND : RESUMED }
        branch = item.rewound
        yield this.#blockOf(item)
        from = item.position + 1
      }
      if (page.length < PAGE) return
    }
  }

  #blockOf(item: Item): Block {
    const section = (role: Section['role'], title: string, blocks: Iterable<Block>): Section => ({
      type: 'section',
      ...{ role, title, blocks },
    })
    switch (item.type) {
      case 'user': {
        const title = item.parentId ? 'Task' : 'You'
        return { ...section('user', title, this.#message(item)), remark: formatMoment(item.at) }
      }
      case 'reply': {
        const title = item.parentId ? 'Subagent' : this.#agentName
        const reply = section('reply', title, [{ type: 'prose', markdown: item.text }])
        return item.streaming ? { ...reply, remark: 'still being written' } : reply
      }
      case 'reasoning': {
        const title = item.durationMs ? `Thought for ${formatDuration(item.durationMs)}` : 'Thought'
        return section('reasoning', title, [{ type: 'prose', markdown: item.text }])
      }
      case 'action':
        return {
          ...section(item.kind, verbOf(item), this.#action(item)),
          ...{ object: item.object, remark: remarkOn(item) },
          failed: item.status === 'error' || Boolean(item.exitCode),
        }
      case 'todos':
        return todoList(item.todos)
      case 'notice': {
        const advice: Block[] = item.advice ? [{ type: 'text', text: item.advice }] : []
        const blocks = [...advice, ...this.text('', item.detail ?? '')]
        return { ...section('notice', item.title, blocks), failed: item.level === 'error' }
      }
      case 'wake':
        return { type: 'note', text: `${this.#agentName} went on by itself.` }
      case 'turn-end':
        return { type: 'note', text: closingLine(item) }
    }
  }

  *#message({ text, images }: ItemOf<'user'>): Generator<Block> {
    if (text) yield { type: 'text', text }
    for (const { id } of images) {
      yield { type: 'image', label: 'Attached image', ...this.#images.read(id) }
    }
  }

  *#action(action: ActionItem): Generator<Block> {
    const own = [...actionBlocks(action, this.#items.detail(action.id), this)]
    // A subagent's result comes after its work.
    const result = own.findIndex((block) => block.type === 'code' && block.label === 'Result')
    const split = result < 0 ? own.length : result
    yield* own.slice(0, split)
    if (action.childCount > 0) yield* this.#childrenOf(action.id)
    yield* own.slice(split)
  }
}
