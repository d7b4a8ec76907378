// A stand-in for the model behind each maker's API. Everything else in a test is real.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { chatCompletions } from './wires/chat-completions.ts'
import { gemini } from './wires/gemini.ts'
import { messages } from './wires/messages.ts'
import { responses } from './wires/responses.ts'
import type { Block, Said, Text } from './wires/wire.ts'

export type { Block }

const WIRES = [messages, chatCompletions, responses, gemini]

interface Failure {
  type: 'failure'
  status: number
  headers: Record<string, string>
}
type Reply = Block | Block[] | Failure
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>)

export interface ModelRequest {
  body: any
  headers: IncomingMessage['headers']
  /** Every string in the conversation so far, tool results included. */
  text: string
  /** The same, for what came after the model's last reply. */
  latest: string
}

export const say = (text: Text): Block => ({ type: 'text', text })
export const think = (text: Text): Block => ({ type: 'thinking', text })
export const tool = (name: string, input: unknown): Block => ({ type: 'tool_use', name, input })
export const bash = (command: string, more = {}) => tool('Bash', { command, ...more })
export const fail = (status: number, headers = {}): Failure => ({
  type: 'failure',
  status,
  headers,
})

/** Two steps: Claude Code takes a plan only from the file that it names in the conversation. */
export const proposePlan = (plan: string): Step[] => [
  ({ text }) => {
    const file = text.match(/\/[^\s`'"]*\/plans\/[\w-]+\.md/g)?.at(-1)
    return tool('Write', { file_path: file, content: plan })
  },
  tool('ExitPlanMode', {}),
]

/** Holds a step or a stream back until the test opens it. */
export function gate() {
  let open!: () => void
  const opened = new Promise<void>((resolve) => (open = resolve))
  return { open, opened }
}

/** A step that the model never answers. */
export const never = () => new Promise<never>(() => undefined)

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : []
}

function toRequest(body: any, said: Said[]) {
  const lastReply = said.findLastIndex(({ role }) => role === 'assistant')
  const text = (part: Said[]) => stringsIn(part.map(({ raw }) => raw)).join('\n')
  return { body, text: text(said), latest: text(said.slice(lastReply + 1)) }
}

export class ScriptedModel {
  /** Every turn request received, oldest first. */
  readonly requests: ModelRequest[] = []
  /** The requests for titles and summaries, and what they are answered with. */
  readonly asides: ModelRequest[] = []
  aside: Step = say('Done.')
  /** JSON for GET requests, by the end of their path, such as `/models`. */
  readonly pages = new Map<string, unknown>()
  readonly #scripts = new Map<string, Step[]>()
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => {
      console.error('The scripted model failed:', error)
      response.destroy()
    })
  })

  static async start() {
    const model = new ScriptedModel()
    await new Promise<void>((resolve) => model.#server.listen(0, '127.0.0.1', resolve))
    return model
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** The model's replies, in order, to the latest prompt that holds `cue`. After them it says "Done." */
  on(cue: string, ...steps: Step[]) {
    this.#scripts.set(cue, steps)
  }

  close() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  #stepFor(said: Said[]): Step {
    let replies = 0
    for (const { role, prompt } of said.toReversed()) {
      if (role === 'assistant') replies++
      if (role !== 'user') continue
      const end = (cue: string) => prompt.lastIndexOf(cue) + cue.length
      const [cue] = [...this.#scripts.keys()]
        .filter((candidate) => prompt.includes(candidate))
        .sort((a, b) => end(b) - end(a) || b.length - a.length)
      if (cue !== undefined) return this.#scripts.get(cue)![replies] ?? say('Done.')
    }
    return say('Done.')
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse) {
    const sendJson = (status: number, value: unknown, headers = {}) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers })
      response.end(JSON.stringify(value))
    }
    const url = incoming.url ?? ''
    const wire = WIRES.find((candidate) => candidate.serves(url))
    if (incoming.method !== 'POST' || !wire) {
      const page = [...this.pages].find(([end]) => url.split('?')[0]!.endsWith(end))
      return page ? sendJson(200, page[1]) : sendJson(404, {})
    }
    const body: any = await json(incoming)
    const plain = wire.plain?.(url, body)
    if (plain) return sendJson(200, plain)
    const said = wire.conversation(body)
    const request = { ...toRequest(body, said), headers: incoming.headers }
    const isAside = wire.isAside?.(body)
    ;(isAside ? this.asides : this.requests).push(request)
    const step = isAside ? this.aside : this.#stepFor(said)
    const reply = typeof step === 'function' ? await step(request) : step
    if (Array.isArray(reply)) return wire.reply(response, body, reply)
    if (reply.type !== 'failure') return wire.reply(response, body, [reply])
    sendJson(reply.status, wire.error(reply.status), reply.headers)
  }
}
