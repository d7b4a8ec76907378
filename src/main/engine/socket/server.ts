import { createServer, type Socket } from 'node:net'
import { z } from 'zod'
import type { AppEvent } from '../../../shared/contract/index.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Dispatch } from '../dispatch.ts'
import type { Events } from '../events.ts'
import { listen, withdrawAddress, type Address } from './address.ts'
import { encode, readMessages, type FromOwner, type Greeting } from './messages.ts'

/** How long a caller that has stopped reading can hold up the owner's exit. */
const PARTING_MS = 5000

const toOwner = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), key: z.string(), events: z.array(z.string()) }),
  z.object({ type: z.literal('want-folder'), key: z.string() }),
  z.object({ type: z.literal('call'), id: z.number(), name: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('leave') }),
])

interface ServerOptions {
  dataFolder: string
  dispatch: Dispatch
  events: Events
  greet: () => Greeting
  /** The caller that left is kept waiting until this is done. */
  afterLeaving?: () => Promise<void>
}

interface Caller {
  events: string[]
  running: number
}

function send(socket: Socket, message: FromOwner): void {
  if (socket.writable) socket.write(encode(message))
}

function sayGoodbye(socket: Socket): Promise<void> {
  return new Promise((resolve) => {
    const limit = setTimeout(() => socket.destroy(), PARTING_MS)
    socket.on('close', () => resolve(clearTimeout(limit)))
    send(socket, { type: 'goodbye' })
    socket.end()
  })
}

/** Serves the contract on a local socket. */
export class SocketServer {
  readonly #options: ServerOptions
  readonly #server = createServer((socket) => this.#accept(socket))
  readonly #strangers = new Set<Socket>()
  readonly #callers = new Map<Socket, Caller>()
  readonly #unsubscribe: () => void
  #address: Address | undefined
  #finishClosing: ((partings: Promise<unknown>) => void) | undefined

  constructor(options: ServerOptions) {
    this.#options = options
    this.#unsubscribe = options.events.subscribe((event) => this.#pass(event))
  }

  get callerCount(): number {
    return this.#callers.size
  }

  async listen(): Promise<void> {
    const { dataFolder, events } = this.#options
    this.#address = await listen(this.#server, dataFolder)
    this.#server.on('error', (error) => events.report('A command could not connect', error))
  }

  /** Takes no new caller, answers the calls in progress, and sends the callers away. */
  async close(): Promise<void> {
    this.#server.close()
    for (const socket of this.#strangers) socket.destroy()
    await new Promise((resolve) => {
      this.#finishClosing = resolve
      this.#partIfQuiet()
    })
    this.#unsubscribe()
    withdrawAddress(this.#options.dataFolder)
  }

  #partIfQuiet(): void {
    if (!this.#finishClosing || [...this.#callers.values()].some(({ running }) => running)) return
    const sockets = [...this.#callers.keys()]
    this.#callers.clear()
    this.#finishClosing(Promise.all(sockets.map(sayGoodbye)))
  }

  #accept(socket: Socket): void {
    this.#strangers.add(socket)
    socket.on('error', (error) => console.warn(`A command was cut off: ${error.message}`))
    socket.on('close', () => void this.#leave(socket))
    readMessages(socket, (value) => {
      const message = toOwner.parse(value)
      if (message.type === 'call') void this.#answer(socket, message)
      else if (message.type === 'leave') void this.#leave(socket)
      else if (!this.#address || message.key !== this.#address.key) socket.destroy()
      else if (message.type === 'hello') this.#welcome(socket, this.#address, message.events)
      else {
        for (const caller of this.#callers.keys()) send(caller, { type: 'folder-wanted' })
        socket.end()
      }
    })
  }

  #welcome(socket: Socket, { proof }: Address, events: string[]): void {
    if (!this.#strangers.delete(socket)) return
    this.#callers.set(socket, { events, running: 0 })
    send(socket, { type: 'welcome', proof, greeting: this.#options.greet() })
  }

  async #answer(socket: Socket, call: { id: number; name: string; input: unknown }): Promise<void> {
    const caller = this.#callers.get(socket)
    if (this.#strangers.has(socket)) socket.destroy()
    // One that has had its goodbye takes the call to the next owner.
    if (!caller) return
    const { id, name, input } = call
    caller.running++
    try {
      send(socket, { type: 'reply', id, reply: await this.#options.dispatch(name, input) })
    } catch (error) {
      const message = `The answer to ${name} could not be sent: ${messageOf(error)}`
      send(socket, { type: 'reply', id, reply: { ok: false, message } })
    }
    caller.running--
    this.#partIfQuiet()
  }

  async #leave(socket: Socket): Promise<void> {
    if (this.#strangers.delete(socket)) socket.destroy()
    if (!this.#callers.delete(socket)) return
    this.#partIfQuiet()
    try {
      await this.#options.afterLeaving?.()
    } catch (error) {
      const payload = { message: `Belay did not close cleanly: ${messageOf(error)}` }
      send(socket, { type: 'event', event: { name: 'problem', payload } })
    }
    socket.end()
  }

  #pass(event: AppEvent): void {
    for (const [socket, { events }] of this.#callers) {
      if (events.includes(event.name)) send(socket, { type: 'event', event })
    }
  }
}
