import type { AppEvent, Reply } from '../../shared/contract/index.ts'
import {
  CLOSED,
  MAX_CALL_BYTES,
  PROTOCOL,
  type ToBrowser,
  type ToServer,
} from '../../shared/device-link.ts'

const TIMES = { heartbeat: 10_000, patience: 6000, firstRetry: 200, longestRetry: 5000 }
const MAX_PATIENCE_MS = 240_000
const MAX_WAITING_CALLS = 1000
const MAX_WAITING_BYTES = 3 * MAX_CALL_BYTES

/** After `lost` and `unpaired` it does nothing more. */
type LinkState = 'online' | 'offline' | 'lost' | 'unpaired'

interface LinkOptions {
  url: string
  secret: string
  onEvent: (event: AppEvent) => void
  onState: (state: LinkState, reason: string) => void
  times?: typeof TIMES
}

type Timer = ReturnType<typeof setTimeout>

/** A session with Belay that outlives its connections. Calls made meanwhile wait. */
export class Link {
  readonly #options: LinkOptions
  readonly #times: typeof TIMES
  readonly #waiting = new Map<number, { text: string; answer: (reply: Reply) => void }>()
  #socket: WebSocket | undefined
  #welcomed = false
  #ended = false
  #session = ''
  #seen = 0
  #lastCall = 0
  #failures = 0
  #patience: number
  /** The next heartbeat, or the next attempt. */
  #next: Timer | undefined
  #deadline: Timer | undefined
  #acking: Timer | undefined

  constructor(options: LinkOptions) {
    this.#options = options
    this.#times = options.times ?? TIMES
    this.#patience = this.#times.patience
    this.#connect()
  }

  call(name: string, input: unknown): Promise<Reply> {
    const id = this.#lastCall + 1
    const text = JSON.stringify({ type: 'call', id, name, input } satisfies ToServer)
    const held = [...this.#waiting.values()].reduce((sum, call) => sum + call.text.length, 0)
    if (new Blob([text]).size > MAX_CALL_BYTES) {
      return Promise.resolve({ ok: false, message: 'This is too large to send from a browser.' })
    }
    if (this.#waiting.size >= MAX_WAITING_CALLS || held > MAX_WAITING_BYTES) {
      return Promise.resolve({ ok: false, message: 'Too much is waiting for Belay to answer.' })
    }
    this.#lastCall = id
    if (this.#welcomed) this.#socket?.send(text)
    return new Promise((answer) => this.#waiting.set(id, { text, answer }))
  }

  /** Finds out now whether the link is alive, or tries again now if it is down. */
  check(): void {
    if (this.#ended) return
    if (!this.#socket) return this.#connect()
    if (this.#welcomed) this.#acknowledge('ping')
    this.#expectAnswer()
  }

  close(): void {
    this.#ended = true
    this.#letGo()
  }

  #connect(): void {
    clearTimeout(this.#next)
    const { url, secret } = this.#options
    const resume = this.#session && `?session=${this.#session}&seen=${this.#seen}`
    const socket = (this.#socket = new WebSocket(url + resume, [PROTOCOL, secret]))
    socket.onmessage = ({ data }) => this.#take(JSON.parse(data as string) as ToBrowser)
    socket.onclose = ({ code, reason }) => this.#dropped(code, reason)
    this.#expectAnswer()
  }

  #expectAnswer(): void {
    const unsent = this.#socket?.bufferedAmount ?? 0
    this.#deadline ??= setTimeout(
      () => {
        this.#deadline = undefined
        const left = this.#socket?.bufferedAmount ?? 0
        if (left > 0 && left < unsent) return this.#expectAnswer()
        // A large message on a slow link looks like silence, so the next try gives it longer.
        if (this.#welcomed) this.#patience = Math.min(this.#patience * 2, MAX_PATIENCE_MS)
        this.#dropped()
      },
      this.#welcomed ? this.#patience : this.#times.patience,
    )
  }

  #take(message: ToBrowser): void {
    clearTimeout(this.#deadline)
    this.#deadline = undefined
    clearTimeout(this.#next)
    this.#next = setTimeout(() => this.check(), this.#times.heartbeat)
    if (message.type === 'welcome') {
      this.#session = message.session
      this.#welcomed = true
      this.#failures = 0
      for (const [id, { text }] of this.#waiting)
        if (id > message.lastCall) this.#socket?.send(text)
      return this.#options.onState('online', '')
    }
    if (message.type === 'pong') return void (this.#patience = this.#times.patience)
    this.#seen = message.seq
    this.#acking ??= setTimeout(() => this.#acknowledge('ack'), 50)
    if (message.type === 'event') return this.#options.onEvent(message.event)
    this.#waiting.get(message.id)?.answer(message.reply)
    this.#waiting.delete(message.id)
  }

  #acknowledge(type: 'ack' | 'ping'): void {
    clearTimeout(this.#acking)
    this.#acking = undefined
    this.#socket?.send(JSON.stringify({ type, seen: this.#seen } satisfies ToServer))
  }

  #dropped(code?: number, reason = ''): void {
    this.#letGo()
    if (code === CLOSED.unpaired || code === CLOSED.lost) {
      this.#ended = true
      return this.#options.onState(code === CLOSED.lost ? 'lost' : 'unpaired', reason)
    }
    const { firstRetry, longestRetry } = this.#times
    const wait = Math.min(firstRetry * 2 ** this.#failures++, longestRetry)
    this.#next = setTimeout(() => this.#connect(), wait)
    this.#options.onState('offline', reason)
  }

  #letGo(): void {
    for (const timer of [this.#next, this.#deadline, this.#acking]) clearTimeout(timer)
    this.#deadline = this.#acking = undefined
    this.#welcomed = false
    if (!this.#socket) return
    this.#socket.onmessage = this.#socket.onclose = null
    this.#socket.close()
    this.#socket = undefined
  }
}
