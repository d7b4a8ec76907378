import { randomUUID } from 'node:crypto'
import {
  streamText,
  type FinishReason,
  type ModelMessage,
  type ToolCallPart,
  type ToolSet,
} from 'ai'
import type { Tokens } from '../../../../shared/agents.ts'
import { BrokenAnswer, brokenAnswer } from './failures.ts'
import type { Model, ProviderOptions } from './types.ts'

// By default some of these go to stdout, which the command line keeps for its JSON.
globalThis.AI_SDK_LOG_WARNINGS = ({ model, warnings }) => console.warn(model, warnings)

export interface Question {
  system: string
  messages: ModelMessage[]
  /** None has an `execute`: calls come back, to be judged before they run. */
  tools?: ToolSet
}

interface Words {
  type: 'text' | 'reasoning'
  text: string
  providerOptions?: ProviderOptions
}

export interface Answer {
  parts: (Words | ToolCallPart)[]
  /** Null where the provider reports none. */
  tokens: Tokens | null
  finish: FinishReason | 'stopped'
}

export interface Listener {
  delta(id: string, words: Words, text: string): void
  end(id: string, words: Words): void
}

/** Marks the end of this request, and of the one before, which is where the cache will be found. */
function withCacheMarks(messages: ModelMessage[], mark?: ProviderOptions): ModelMessage[] {
  if (!mark) return messages
  const ends = [messages.length - 1, messages.findLastIndex(({ role }) => role === 'assistant') - 1]
  return messages.map((message, index) =>
    ends.includes(index) ? { ...message, providerOptions: mark } : message,
  )
}

/** One request. If it is stopped, the answer holds the text that had come by then. */
export async function askModel(
  model: Model,
  { system, messages, tools }: Question,
  signal: AbortSignal,
  onAnswering: () => void,
  listener?: Listener,
): Promise<Answer> {
  const { fullStream } = streamText({
    model: model.language,
    system: { role: 'system', content: system, providerOptions: model.cacheMark },
    messages: withCacheMarks(messages, model.cacheMark),
    tools,
    maxOutputTokens: model.maxOutputTokens,
    providerOptions: model.options,
    abortSignal: signal,
    maxRetries: 0,
    // Errors are taken from the stream below.
    onError: () => undefined,
  })
  const answer: Answer = { parts: [], tokens: null, finish: 'stopped' }
  let open: { id: string; words: Words } | undefined
  const close = (): void => {
    if (open) listener?.end(open.id, open.words)
    open = undefined
  }
  const add = (type: Words['type'], text: string, providerOptions?: ProviderOptions): void => {
    if (open?.words.type !== type) close()
    if (!open) answer.parts.push((open = { id: randomUUID(), words: { type, text: '' } }).words)
    const { id, words } = open
    const begun = words.text.trim() !== ''
    words.text += text
    if (providerOptions) words.providerOptions = providerOptions
    // Local models often put blank lines ahead of a tool call, which deserve no row.
    if (begun || text.trim()) listener?.delta(id, words, begun ? text : words.text)
  }

  try {
    for await (const part of fullStream) {
      if (part.type === 'error') throw brokenAnswer(part.error)
      if (part.type === 'start-step') onAnswering()
      if (part.type === 'text-delta') add('text', part.text)
      // A signature comes with no text, at the start or the end of its reasoning.
      if (part.type === 'reasoning-start') add('reasoning', '', part.providerMetadata)
      if (part.type === 'reasoning-delta') add('reasoning', part.text, part.providerMetadata)
      if (part.type === 'reasoning-end' && open?.words.type === 'reasoning') close()
      if (part.type === 'tool-call') {
        const { type, toolCallId, toolName, providerMetadata: providerOptions } = part
        answer.parts.push({ type, toolCallId, toolName, input: part.input, providerOptions })
      }
      if (part.type === 'finish' && (part.finishReason !== 'other' || part.rawFinishReason)) {
        const { inputTokens: input, outputTokens: output = 0 } = part.totalUsage
        answer.tokens = input ? { input, output } : null
        answer.finish = part.finishReason
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error
  } finally {
    close()
  }
  const parts = answer.parts.filter((part) => part.type !== 'text' || part.text.trim())
  if (signal.aborted) {
    return { ...answer, parts: parts.filter(({ type }) => type === 'text'), finish: 'stopped' }
  }
  if (answer.finish === 'stopped')
    throw new BrokenAnswer('The answer ended before it was complete.')
  return { ...answer, parts }
}
