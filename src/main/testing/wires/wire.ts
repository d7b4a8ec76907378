import type { ServerResponse } from 'node:http'

/** Whole, or in pieces that are sent as they come. */
export type Text = string | Iterable<string> | AsyncIterable<string>
export type Block =
  | { type: 'text' | 'thinking'; text: Text }
  | { type: 'tool_use'; name: string; input: unknown }

/** One entry for each of the model's replies, and one for each thing that it was told. */
export interface Said {
  role: 'user' | 'assistant' | 'other'
  /** What a cue is looked for in. */
  prompt: string
  raw: unknown
}

/** One maker's format for talking to a model. */
export interface Wire {
  serves(url: string): boolean
  /** The JSON answer to a request that needs no script, such as a token count. */
  plain?(url: string, body: any): unknown
  /** A request for a title or a summary, which takes no step of a script. */
  isAside?(body: any): boolean
  conversation(body: any): Said[]
  reply(response: ServerResponse, body: any, blocks: Block[]): Promise<void>
  error(status: number): unknown
}

export const piecesOf = (text: Text) => (typeof text === 'string' ? [text] : text)

export const textOf = (content: any): string =>
  typeof content === 'string'
    ? content
    : (content ?? []).map((part: any) => part.text ?? '').join('\n')
