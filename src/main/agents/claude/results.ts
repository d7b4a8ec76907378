import type { ActionBody } from '../../../shared/action-detail.ts'
import { plural } from '../../../shared/format.ts'
import { outcomeOf } from '../tools/outcome.ts'
import type { ToolCall, ToolOutcome } from '../types.ts'
import { contentText, field, number, text } from '../tools/fields.ts'

export interface ToolResult {
  content: unknown
  isError: boolean
  /** The tool's own structured answer, where there is one. */
  response: unknown
}

const DENIED_BY_RULE = /^Permission to use .* has been denied|denied by your permission settings/s
const INTERRUPTED = /^The user doesn't want to (proceed|take this action)|^\[Request interrupted/

function readBody(call: ToolCall, { content, response }: ToolResult): ActionBody | undefined {
  const file = field(response, 'file')
  const path = call.object
  if (text(response, 'type') === 'text') {
    const startLine = number(file, 'startLine') ?? 1
    return { type: 'read', path, startLine, text: text(file, 'content') }
  }
  const source = Array.isArray(content) ? field(content[0], 'source') : undefined
  const mediaType = text(source, 'media_type')
  if (!/^image\/\w+$/.test(mediaType)) return undefined
  return { type: 'image', path, dataUrl: `data:${mediaType};base64,${text(source, 'data')}` }
}

function searchSummary(response: unknown): string | undefined {
  const matches = number(response, 'numMatches') ?? number(response, 'numLines')
  if (matches !== undefined) return plural(matches, 'match', 'matches')
  const files = number(response, 'numFiles')
  return files === undefined ? undefined : plural(files, 'file')
}

export function describeResult(call: ToolCall, toolResult: ToolResult): ToolOutcome {
  const result = contentText(toolResult.content).replace(/^<tool_use_error>(.*)<\/.*>$/s, '$1')
  const { response, isError } = toolResult
  if (isError && DENIED_BY_RULE.test(result)) return { status: 'denied', result }
  if (isError && INTERRUPTED.test(result)) return { status: 'stopped', result }
  if (!isError && field(response, 'stdout') !== undefined) {
    if (field(response, 'interrupted') === true) return { status: 'stopped', result }
    // Some non-zero exits pass as success, such as grep's 1, and their code isn't reported.
    const summary = text(response, 'returnCodeInterpretation')
    return summary ? { status: 'done', result, summary } : { status: 'done', result, exitCode: 0 }
  }
  const body = !isError && call.kind === 'read' ? readBody(call, toolResult) : undefined
  if (body) return { status: 'done', result, body }
  const outcome = outcomeOf(call, result, isError || field(response, 'success') === false)
  return call.kind === 'search' ? { ...outcome, summary: searchSummary(response) } : outcome
}

/** A command's output, for when it could not be followed live. `response` is null for background work. */
export function outputIn({ status, result, exitCode }: ToolOutcome, response: unknown): string {
  if (field(response, 'stdout') !== undefined) {
    return [text(response, 'stdout'), text(response, 'stderr')].filter(Boolean).join('\n')
  }
  const ran = response !== null && (status === 'done' || exitCode !== undefined)
  return ran ? result.replace(/^Exit code:? \d+\n?/i, '') : ''
}

/** How background work ended, from the line that Claude Code gives the model. */
export function describeTaskEnd(call: ToolCall, status: string, result: string): ToolOutcome {
  if (status === 'stopped') return { status, result }
  const code = /exit (?:code )?(\d+)\)?\.?$/.exec(result)?.[1]
  const exitCode = call.kind === 'terminal' && code ? Number(code) : undefined
  return { status: status === 'completed' ? 'done' : 'error', result, exitCode }
}
