import type { Tokens } from '../../../shared/agents.ts'
import type { CheckpointMark, ItemOf, Todo } from '../../../shared/items.ts'
import type { Resume } from '../../agents/types.ts'
import type { LogEvent } from '../types.ts'
import { ActionRows } from './action-rows.ts'
import { CutTurns } from './cut-turns.ts'
import { Drafts, type Base, type Draft } from './drafts.ts'
import type { Additions, Span, TurnRow } from './types.ts'

type EventOf<Type> = Extract<LogEvent, { type: Type }>

const IMPORTED: CheckpointMark = { error: 'It was imported.', switchedOff: true, imported: true }
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/

interface Turn extends TurnRow {
  tokens: Tokens
  /** A command that never reached the model has no closing line. */
  answered: boolean
  /** Whether its closing line is out, and what that said. */
  closedAs?: string
}

const noAdditions = (): Omit<Additions, 'space' | 'rowBytes' | 'turns'> => ({
  rewinds: [],
  tokens: { input: 0, output: 0 },
})

/** Turns a log's events into the rows that `Recorder` and `Turn` write for a live thread. */
export class RowBuilder {
  readonly drafts = new Drafts()
  readonly cutTurns = new CutTurns()
  /** When Belay itself ran the session. The thread has those turns already. */
  ownSpans: Span[] = []
  outputTokens = 0
  readonly #actions = new ActionRows(this.drafts)
  readonly #promptItems = new Map<string, string>()
  readonly #changedTurns = new Set<Turn>()
  #added = noAdditions()
  #turn: Turn | undefined
  #lastItemId = ''
  #resume: Resume | null = null
  /** The task list's card, while only changes to the list have followed it. */
  #todosCard: Draft<ItemOf<'todos'>> | undefined
  #inOwnTurn = false
  /** From when Belay last had the session, it knows better where to resume. */
  #resumeIsOwn = false

  take(event: LogEvent): void {
    const actions = this.#actions
    switch (event.type) {
      case 'prompt':
        return this.#prompt(event)
      case 'wake':
        if (this.#isOwn()) return
        return this.#add({ item: { ...this.#openTurn(), type: 'wake', checkpoint: IMPORTED } })
      case 'text-end':
        return this.#text(event)
      case 'action-started':
        return this.#actionStarted(event)
      case 'action-output':
        return actions.output(event.callId, event.text)
      case 'action-backgrounded':
        return actions.moveToBackground(event.callId)
      case 'action-ended':
        return actions.end(event.callId, event.outcome)
      case 'todos':
        return this.#todos(event.callId, event.todos)
      case 'notice':
        if (this.#isOwn()) return
        return this.#add({ item: { ...this.#base(), type: 'notice', ...event.notice } })
      case 'usage':
        return this.#usage(event.tokens)
      case 'resume':
        this.#resume = event.resume
        return
      case 'turn-paused':
        return this.#writeClosingLine()
      case 'turn-ended':
        if (this.#isOwn()) return
        this.#touchTurn(true)
        return this.#closeTurn(event.end.outcome)
      case 'rewound':
        return this.#rewind(event.promptId)
    }
  }

  /** They were marked as stopped when Belay last looked away. */
  reviveRunning(): void {
    this.#actions.saveRunning()
  }

  flush(): Additions {
    const turns = [...this.#changedTurns].map(({ id, startedAt, endedAt, outcome, resume }) => ({
      ...{ id, startedAt, endedAt, outcome, resume },
    }))
    const resume = this.#resumeIsOwn ? undefined : (this.#resume ?? undefined)
    const additions = { ...this.#added, ...this.drafts.endBatch(), turns, resume }
    this.#changedTurns.clear()
    this.#added = noAdditions()
    return additions
  }

  /** A turn of Belay's lasts, in the log, until the next prompt from elsewhere. */
  #isOwn(): boolean {
    const { at } = this.drafts
    if (!this.#inOwnTurn && this.ownSpans.some(([from, to]) => at >= from && at <= to)) {
      this.#leaveTurn(true)
    }
    return this.#inOwnTurn
  }

  #leaveTurn(forOwnTurn: boolean): void {
    this.#inOwnTurn = forOwnTurn
    this.#resumeIsOwn = true
    this.#turn = undefined
    this.#todosCard = undefined
  }

  #base(): Base {
    return this.drafts.base(this.#turn?.id ?? null)
  }

  #add(draft: Draft): void {
    this.#lastItemId = draft.item.id
    this.#todosCard = undefined
    this.drafts.save(draft)
  }

  /** Returns the base of its first item. */
  #openTurn(): Base {
    this.#closeTurn('done')
    this.#resumeIsOwn = false
    const base = this.#base()
    const [id, { at }] = [`${base.id}-turn`, base]
    const resume = this.#resume && JSON.stringify(this.#resume)
    const tokens = { input: 0, output: 0 }
    const start = { id, startedAt: at, endedAt: at, resume, tokens }
    this.#turn = { ...start, outcome: 'done', answered: false }
    this.#touchTurn(false)
    return { ...base, turnId: id }
  }

  #touchTurn(answered: boolean): void {
    const turn = this.#turn
    if (!turn) return
    turn.answered ||= answered
    turn.endedAt = Math.max(turn.endedAt, this.drafts.at)
    if (!this.drafts.replaying) this.#changedTurns.add(turn)
  }

  #closeTurn(outcome: Turn['outcome']): void {
    if (!this.#turn) return
    this.#turn.outcome = outcome
    this.#actions.endForeground()
    this.#writeClosingLine()
    this.#turn = undefined
  }

  #writeClosingLine(): void {
    const turn = this.#turn
    if (!turn?.answered) return
    const { id, outcome, startedAt, endedAt } = turn
    const tokens = turn.tokens.output > 0 ? { ...turn.tokens } : undefined
    const line = { outcome, durationMs: endedAt - startedAt, tokens, costUsd: null, effect: null }
    if (turn.closedAs === JSON.stringify(line)) return
    turn.closedAs = JSON.stringify(line)
    const base = { id: `${id}-end`, parentId: null, turnId: id, at: endedAt, position: 0 }
    this.#add({ item: { ...base, type: 'turn-end', reverted: false, ...line } })
  }

  #prompt(prompt: EventOf<'prompt'>): void {
    const { id, text, images: given, steered, byProgram = false } = prompt
    const hasRow = this.cutTurns.claim(prompt, this.drafts.at)
    if (!steered && !byProgram) this.#inOwnTurn = false
    if (this.#isOwn()) return
    // A terminal may have sent the same words, and the thread has no row of what followed them.
    if (hasRow) return this.#leaveTurn(byProgram)
    const joins = steered && this.#turn ? true : undefined
    const base = joins ? this.#base() : this.#openTurn()
    const images = given
      .filter(({ mediaType, base64 }) => base64 && IMAGE_TYPE.test(mediaType))
      .map(({ mediaType, base64 }, index) => ({
        ...{ id: `${base.id}-${index}`, mediaType },
        content: Buffer.from(this.drafts.replaying ? '' : base64, 'base64'),
      }))
    const message = { text, images: images.map(({ id, mediaType }) => ({ id, mediaType })) }
    const marks = { pinned: false, steered: joins, checkpoint: IMPORTED }
    this.#promptItems.set(id, base.id)
    this.#add({ item: { ...base, type: 'user', ...message, ...marks }, images })
  }

  /** Where something that an agent did goes. Undefined if the thread has it already. */
  #placeUnder(parentCallId: string | null): Base | undefined {
    if (parentCallId) {
      const parent = this.#actions.subtask(parentCallId)?.item
      return parent && this.drafts.base(parent.turnId, parent.id)
    }
    if (this.#isOwn()) return undefined
    const base = this.#turn ? this.#base() : this.#openTurn()
    this.#touchTurn(true)
    return base
  }

  #text({ kind, text, parentCallId }: EventOf<'text-end'>): void {
    const base = text.trim() ? this.#placeUnder(parentCallId) : undefined
    if (!base) return
    const item =
      kind === 'reply'
        ? { ...base, type: kind, text, streaming: false, pinned: false }
        : { ...base, type: kind, text, streaming: false, durationMs: null }
    if (parentCallId) this.drafts.save({ item })
    else this.#add({ item })
  }

  #actionStarted({ call, parentCallId, model }: EventOf<'action-started'>): void {
    const base = this.#placeUnder(parentCallId)
    if (!base) return
    this.#actions.start(call, base, model, this.#actions.subtask(parentCallId ?? ''))
    if (parentCallId) return
    this.#lastItemId = base.id
    if (call.kind !== 'todos') this.#todosCard = undefined
  }

  #todos(callId: string, todos: Todo[]): void {
    const actionId = this.#actions.setTodos(callId, todos)
    if (!actionId) return
    const card = this.#todosCard ?? { item: { ...this.#base(), type: 'todos', todos } }
    Object.assign(card.item, { todos, actionId })
    if (this.#todosCard) this.drafts.save(card)
    else this.#add(card)
    this.#todosCard = card
    if (!this.drafts.replaying) this.#added.latestTodosId = card.item.id
  }

  #usage({ input, output }: Tokens): void {
    this.outputTokens += output
    if (this.#isOwn()) return
    for (const total of [this.#turn?.tokens, !this.drafts.replaying && this.#added.tokens]) {
      if (!total) continue
      total.input += input
      total.output += output
    }
  }

  #rewind(promptId: string): void {
    const first = this.#promptItems.get(promptId)
    this.#closeTurn('done')
    if (first && !this.drafts.replaying) this.#added.rewinds.push({ first, last: this.#lastItemId })
  }
}
