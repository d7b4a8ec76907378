import type { ActionItem } from '../../shared/items.ts'

/** A piece of a thread, as any format has to draw it. All strings are plain text but `markdown`. */
export type Block =
  | { type: 'prose'; markdown: string }
  | { type: 'text'; text: string }
  | { type: 'code'; label: string; language: string; text: string }
  | { type: 'note'; text: string }
  | { type: 'image'; label: string; mediaType: string; base64: string }
  | { type: 'list'; entries: { text: string; done: boolean }[] }
  | Section

export interface Section {
  type: 'section'
  role: 'user' | 'reply' | 'reasoning' | 'notice' | ActionItem['kind']
  title: string
  /** A command, a path or a name that follows the title. */
  object?: string
  remark?: string
  failed?: boolean
  /** Read from the record as it is drawn, and only once. */
  blocks: Iterable<Block>
}

export interface Document {
  title: string
  /** The project, the agent and the date. */
  facts: string[]
  blocks: Iterable<Block>
}
