import type { ToolCall, ToolOutcome } from '../types.ts'
import { readBodyOf } from './describe.ts'
import { field, number } from './fields.ts'

export const STOPPED: ToolOutcome = {
  status: 'stopped',
  result: 'It was stopped before it finished.',
}

/** No error report is this long, and parsing is not free. */
const MAX_JSON_LENGTH = 100_000

function asJson(result: string): unknown {
  if (result.length > MAX_JSON_LENGTH || !result.trimStart().startsWith('{')) return undefined
  try {
    return JSON.parse(result)
  } catch {
    return undefined
  }
}

/** How a call went, from the tool's own answer, where the adapter knows nothing more exact. */
export function outcomeOf(call: ToolCall, result: string, flagged: boolean): ToolOutcome {
  const json = asJson(result)
  if (call.kind === 'terminal') {
    const stated = /^Exit code:? (\d+)/i.exec(result)?.[1]
    const exitCode = stated
      ? Number(stated)
      : (number(json, 'exit_code') ?? number(json, 'exitCode'))
    if (exitCode !== undefined) return { status: exitCode ? 'error' : 'done', result, exitCode }
  }
  // A file may well be JSON with such a field among others.
  const isFile = call.kind === 'read' && Object.keys(json ?? {}).length > 1
  const reportsError = Boolean(field(json, 'error')) && !isFile
  if (flagged || reportsError || /^\s*(Error:|Unknown tool)/.test(result)) {
    return { status: 'error', result }
  }
  return {
    status: 'done',
    result,
    body: call.kind === 'read' ? readBodyOf(call, result) : undefined,
  }
}
