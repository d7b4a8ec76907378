import { extname } from 'node:path'
import { readForDiff } from '../../review/read-for-diff.ts'
import { contentText } from '../tools/fields.ts'
import type { ToolCall, ToolOutcome } from '../types.ts'
import type { Item, ItemOf } from './protocol.ts'

/** The whole output is stored apart. */
const RESULT_LENGTH = 20_000
const LARGEST_IMAGE = 5_000_000
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
}

/** Codex gives the cause to the model alone. */
export const NOT_RUN: ToolOutcome = {
  status: 'error',
  result:
    'Codex did not carry this out, and told only the model why. Usual causes are a rule of yours that forbids it, a missing file, or a patch that does not fit.',
}

function commandOutcome(item: ItemOf<'commandExecution'>): ToolOutcome {
  const result = (item.aggregatedOutput ?? '').slice(-RESULT_LENGTH)
  const exitCode = item.exitCode ?? undefined
  return { status: item.status === 'completed' ? 'done' : 'error', result, exitCode }
}

async function imageOutcome(file: string, { object: path }: ToolCall): Promise<ToolOutcome> {
  const seen = { status: 'done', result: 'The model was shown the image.' } as const
  const type = IMAGE_TYPES[extname(file).toLowerCase()]
  // The picture is only an illustration of the row, and the file may be gone by now.
  const bytes = type ? await readForDiff(file).catch(() => null) : null
  if (!bytes || bytes.length > LARGEST_IMAGE) return seen
  const dataUrl = `data:image/${type};base64,${Buffer.from(bytes).toString('base64')}`
  return { ...seen, body: { type: 'image', path, dataUrl } }
}

/** How an action went, by its finished item. */
export async function outcomeOfItem(item: Item, call: ToolCall): Promise<ToolOutcome> {
  const status = 'status' in item ? item.status : 'completed'
  if (status === 'declined') return { status: 'denied', result: 'It was declined.' }
  const ended = status === 'completed' ? 'done' : 'error'
  switch (item.type) {
    case 'commandExecution':
      return commandOutcome(item)
    case 'fileChange':
      return { status: ended, result: `The patch ${ended === 'done' ? 'was applied' : 'failed'}.` }
    case 'mcpToolCall':
      return { status: ended, result: item.error?.message ?? contentText(item.result?.content) }
    case 'imageView':
      return imageOutcome(item.path, call)
    case 'imageGeneration':
      return { status: ended, result: item.savedPath ? `Saved as ${item.savedPath}` : '' }
    default:
      return { status: ended, result: '' }
  }
}
