// A stand-in for the model behind Anthropic's Messages API. Everything else in a test is real.
import { randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

/** Whole, or in pieces that are sent as they come. */
type Text = string | Iterable<string> | AsyncIterable<string>
export type Block =
  { type: 'text' | 'thinking'; text: Text } | { type: 'tool_use'; name: string; input: unknown }
interface Failure {
  type: 'failure'
  status: number
  headers: Record<string, string>
}
type Reply = Block | Block[] | Failure
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>)

export interface ModelRequest {
  body: any
  /** Every string in the conversation so far, tool results included. */
  text: string
  /** The same, for what came after the model's last reply. */
  latest: string
}

export const say = (text: Text): Block => ({ type: 'text', text })
export const think = (text: Text): Block => ({ type: 'thinking', text })
export const tool = (name: string, input: unknown): Block => ({ type: 'tool_use', name, input })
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

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : []
}

function toRequest(body: any): ModelRequest {
  const lastReply = body.messages.findLastIndex((message: any) => message.role === 'assistant')
  const text = (messages: unknown) => stringsIn(messages).join('\n')
  return { body, text: text(body.messages), latest: text(body.messages.slice(lastReply + 1)) }
}

const promptOf = ({ content }: any): string =>
  typeof content === 'string' ? content : content.map((block: any) => block.text ?? '').join('\n')

async function streamReply(response: ServerResponse, model: string, blocks: Block[]) {
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const usage = { input_tokens: 20_000, output_tokens: 1 }
  const id = `msg_${randomUUID()}`
  send('message_start', {
    message: { id, type: 'message', role: 'assistant', model, content: [], usage },
  })
  for (const [index, block] of blocks.entries()) {
    const delta = (value: object) => send('content_block_delta', { index, delta: value })
    const start = (value: object) =>
      send('content_block_start', { index, content_block: { type: block.type, ...value } })
    if (block.type === 'tool_use') {
      start({ id: `toolu_${randomUUID().replaceAll('-', '')}`, name: block.name, input: {} })
      delta({ type: 'input_json_delta', partial_json: JSON.stringify(block.input) })
    } else {
      start({ [block.type]: '' })
      for await (const piece of typeof block.text === 'string' ? [block.text] : block.text) {
        delta({ type: `${block.type}_delta`, [block.type]: piece })
      }
      if (block.type === 'thinking') delta({ type: 'signature_delta', signature: 'scripted' })
    }
    send('content_block_stop', { index })
  }
  const stop_reason = blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn'
  send('message_delta', { delta: { stop_reason }, usage: { output_tokens: 200 } })
  send('message_stop')
  response.end()
}

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

export class ScriptedModel {
  /** Every turn request received, oldest first. */
  readonly requests: ModelRequest[] = []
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

  #stepFor(messages: any[]): Step {
    let replies = 0
    for (const message of messages.toReversed()) {
      if (message.role === 'assistant') replies++
      if (message.role !== 'user') continue
      const prompt = promptOf(message)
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
    if (incoming.method !== 'POST') return sendJson(404, {})
    const body: any = await json(incoming)
    if (incoming.url?.includes('count_tokens')) return sendJson(200, { input_tokens: 100 })
    if (body.max_tokens === 1) {
      const usage = { input_tokens: 1, output_tokens: 1 }
      return sendJson(200, {
        type: 'message',
        role: 'assistant',
        model: body.model,
        content: [],
        usage,
      })
    }
    const request = toRequest(body)
    this.requests.push(request)
    const step = this.#stepFor(body.messages)
    const reply = typeof step === 'function' ? await step(request) : step
    if (Array.isArray(reply)) return streamReply(response, body.model, reply)
    if (reply.type !== 'failure') return streamReply(response, body.model, [reply])
    const error = { type: ERROR_TYPES[reply.status] ?? 'api_error', message: 'Scripted failure' }
    sendJson(reply.status, { type: 'error', error }, reply.headers)
  }
}
