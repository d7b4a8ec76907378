import { connect, type Socket } from 'node:net'
import type { AppEvent, EventName, Reply } from '../../../shared/contract/index.ts'
import { codeOf } from '../../../shared/errors.ts'
import { readAddress } from './address.ts'
import { encode, readMessages, type FromOwner, type Greeting } from './messages.ts'

/** What connecting gives while the owner is dead, starting, quitting or swamped. */
const NOBODY_THERE = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'EAGAIN', 'ENOTSOCK']

/** A call that got no reply either never ran, and can be sent again, or may have run. */
export type Outcome = Reply | 'not-run' | 'unknown'

export interface Listener {
  events: EventName[]
  onEvent(event: AppEvent): void
  /** Repeated for as long as a window waits for the data folder. */
  onFolderWanted(): void
}

/** A caller's line to the engine that owns a data folder. */
export class Connection {
  readonly greeting: Greeting
  readonly #socket: Socket
  readonly #listener: Listener
  readonly #pending = new Map<number, (outcome: Outcome) => void>()
  readonly #closed: Promise<void>
  #isOpen = true
  #nextId = 0

  /** Null if no owner answers. An owner that is frozen is waited for until `signal` aborts. */
  static open(
    dataFolder: string,
    listener: Listener,
    signal: AbortSignal,
  ): Promise<Connection | null> {
    const address = readAddress(dataFolder)
    if (!address || signal.aborted) return Promise.resolve(null)
    return new Promise((resolve, reject) => {
      let connection: Connection | undefined
      const socket = connect(address.path)
      const giveUp = (): void => void (connection ?? socket.destroy())
      signal.addEventListener('abort', giveUp)
      // Once connected, a failure reaches the calls that it cuts off, through `close`.
      socket.on('error', (error) => NOBODY_THERE.includes(codeOf(error) ?? '') || reject(error))
      socket.on('close', () => {
        signal.removeEventListener('abort', giveUp)
        resolve(null)
      })
      readMessages(socket, (value) => {
        const message = value as FromOwner
        if (connection) connection.#receive(message)
        else if (message.type !== 'welcome' || message.proof !== address.proof) socket.destroy()
        else resolve((connection = new Connection(socket, message.greeting, listener)))
      })
      socket.write(encode({ type: 'hello', key: address.key, events: listener.events }))
    })
  }

  private constructor(socket: Socket, greeting: Greeting, listener: Listener) {
    this.greeting = greeting
    this.#socket = socket
    this.#listener = listener
    this.#closed = new Promise((resolve) => socket.on('close', () => resolve(this.#end('unknown'))))
  }

  get isOpen(): boolean {
    return this.#isOpen && this.#socket.writable
  }

  call(name: string, input: unknown): Promise<Outcome> {
    if (!this.isOpen) return Promise.resolve('not-run')
    const id = this.#nextId++
    return new Promise((resolve) => {
      this.#pending.set(id, resolve)
      this.#socket.write(encode({ type: 'call', id, name, input }), (error) => {
        if (codeOf(error) === 'EPIPE') resolve('not-run')
      })
    })
  }

  /** The last to leave a one-shot engine waits here until that has closed. */
  leave(): Promise<void> {
    if (this.isOpen) this.#socket.write(encode({ type: 'leave' }))
    this.#isOpen = false
    return this.#closed
  }

  #receive(message: FromOwner): void {
    if (message.type === 'event') this.#listener.onEvent(message.event)
    else if (message.type === 'folder-wanted') this.#listener.onFolderWanted()
    else if (message.type === 'goodbye') this.#end('not-run')
    else if (message.type === 'reply') {
      this.#pending.get(message.id)?.(message.reply)
      this.#pending.delete(message.id)
    }
  }

  #end(outcome: Outcome): void {
    this.#isOpen = false
    for (const settle of this.#pending.values()) settle(outcome)
    this.#pending.clear()
  }
}

/** Asks the owner's callers to let go if they are idle. An owner that can't be reached is just waited for. */
export function askForFolder(dataFolder: string): Promise<void> {
  const address = readAddress(dataFolder)
  if (!address) return Promise.resolve()
  return new Promise((resolve) => {
    const socket = connect(address.path)
    socket.on('error', () => resolve()).on('close', () => resolve())
    socket.resume().write(encode({ type: 'want-folder', key: address.key }))
  })
}
