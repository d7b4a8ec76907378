import { fileURLToPath } from 'node:url'
import { join } from 'shlex'
import { commandCall, subagentCall } from '../../agents/codex/calls.ts'
import { describeTool } from '../../agents/tools/describe.ts'
import { asText, field, firstText, list, text } from '../../agents/tools/fields.ts'
import { absolute, type Place } from '../../agents/tools/place.ts'
import type { ToolCall } from '../../agents/types.ts'

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec']

/** A command as a line, without the shell that Codex wraps it in. */
function lineOf(input: unknown): string {
  const words = list(input, 'command').map(asText)
  const isWrapped = words.length > 2 && /^-(l?c|command)$/i.test(words.at(-2) ?? '')
  return firstText(input, 'cmd command') || (isWrapped ? (words.at(-1) ?? '') : join(words))
}

/** A `file:` address that can't be a path here is shown as it was logged. */
function pathOf(folder: string): string {
  try {
    return folder.startsWith('file:///') ? fileURLToPath(folder) : folder
  } catch {
    return folder
  }
}

export function describeCommand(id: string, input: unknown, place: Place): ToolCall {
  const folder = firstText(input, 'workdir cwd working_directory')
  const cwd = absolute(pathOf(folder), place)
  return commandCall(id, lineOf(input), cwd, place)
}

/** The patch that a call applies, if it does. Early versions passed it as a command's argument. */
export function patchIn(tool: string, input: unknown): string {
  if (tool === 'apply_patch') return typeof input === 'string' ? input : text(input, 'input')
  const [program, patch] = list(input, 'command')
  return program === 'apply_patch' && typeof patch === 'string' ? patch : ''
}

/** A call as the model made it, described as the adapter describes the same call live. */
export function describeLogged(id: string, tool: string, input: unknown, place: Place): ToolCall {
  if (SHELL_TOOLS.includes(tool)) return { ...describeCommand(id, input, place), tool, input }
  switch (tool) {
    case 'spawn_agent':
      return subagentCall(id, input, place)
    case 'exec':
    case 'js_repl':
      return {
        ...describeTool(id, 'execute', { code: input, language: 'javascript' }, place),
        tool,
      }
    case 'request_user_input':
      return { ...describeTool(id, 'question', input, place), tool }
    case 'write_stdin': {
      const object = JSON.stringify(text(input, 'chars').slice(0, 200))
      return { ...describeTool(id, tool, input, place), verb: 'Typed into a command', object }
    }
    default:
      return describeTool(id, tool, input, place)
  }
}

/** In the order of the questions. */
export const answersIn = (call: ToolCall, result: unknown): string[][] =>
  list(call.input, 'questions').map((question) =>
    list(field(field(result, 'answers'), text(question, 'id')), 'answers').map(asText),
  )
