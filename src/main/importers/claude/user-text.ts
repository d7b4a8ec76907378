import { stripVTControlCharacters } from 'node:util'
import { field, text } from '../../agents/tools/fields.ts'
import type { Prompt } from '../../agents/types.ts'

/** Claude Code logs much under the person's name that they never wrote. */
export type UserText =
  /** A `command` may run without the model, as `/clear` does. */
  | ({ type: 'prompt' | 'command' } & Prompt)
  | { type: 'output'; text: string }
  | { type: 'task-ended'; taskId: string; callId: string; status: string; summary: string }
  | { type: 'interrupted' }
  | { type: 'hidden' }

const ADDED = /^\s*<(system-reminder|ide_\w+|local-command-caveat|user-prompt-submit-hook)>/

function tag(words: string, name: string): string {
  const start = words.indexOf(`<${name}>`)
  const end = words.indexOf(`</${name}>`, start)
  return start < 0 || end < 0 ? '' : words.slice(start + name.length + 2, end).trim()
}

/** Without the context that Claude Code puts ahead of a prompt. */
function ownWords(logged: string): string {
  let words = logged
  for (;;) {
    const name = ADDED.exec(words)?.[1]
    const end = name ? words.indexOf(`</${name}>`) : -1
    if (!name || end < 0) return words
    words = words.slice(end + name.length + 3).trimStart()
  }
}

function imagesIn(blocks: unknown[]): Prompt['images'] {
  return blocks
    .filter((block) => text(block, 'type') === 'image')
    .map((block) => field(block, 'source'))
    .map((source) => ({ mediaType: text(source, 'media_type'), base64: text(source, 'data') }))
}

export function readUserText(content: unknown): UserText {
  const blocks = Array.isArray(content) ? (content as unknown[]) : [{ text: content }]
  const parts = blocks.map((block) => ownWords(text(block, 'text')))
  const words = parts.filter(Boolean).join('\n\n')
  const images = imagesIn(blocks)
  if (words.startsWith('[Request interrupted by user')) return { type: 'interrupted' }
  switch (/^\s*<([\w-]+)>/.exec(words)?.[1]) {
    case 'command-name':
    case 'command-message': {
      const name = tag(words, 'command-name').replace(/^\/?/, '/')
      return { type: 'command', text: `${name} ${tag(words, 'command-args')}`.trim(), images }
    }
    case 'bash-input':
      return { type: 'command', text: `! ${tag(words, 'bash-input')}`, images }
    case 'local-command-stdout':
    case 'local-command-stderr':
    case 'bash-stdout':
    case 'bash-stderr': {
      const output = words.replace(/<\/?(local-command|bash)-std(out|err)>/g, '\n')
      return { type: 'output', text: stripVTControlCharacters(output).trim() }
    }
    case 'task-notification': {
      const [taskId, callId] = [tag(words, 'task-id'), tag(words, 'tool-use-id')]
      const summary = tag(words, 'result') || tag(words, 'summary')
      return { type: 'task-ended', taskId, callId, status: tag(words, 'status'), summary }
    }
    default:
      return words.trim() || images.length > 0
        ? { type: 'prompt', text: words, images }
        : { type: 'hidden' }
  }
}
