import type { ActionBody } from '../../../shared/action-detail.ts'
import { firstLine } from '../../../shared/format.ts'
import type { ActionKind, Todo } from '../../../shared/items.ts'
import type { Question } from '../../../shared/requests.ts'
import { displayPath } from '../../projects/paths.ts'
import type { ToolCall } from '../types.ts'
import { proposedEdit } from './edits.ts'
import { asText, field, firstText, list, number, text } from './fields.ts'
import { toolRow } from './kinds.ts'
import { absolute, type Place } from './place.ts'

const TODO_STATUSES: Record<string, Todo['status']> = {
  pending: 'pending',
  in_progress: 'active',
  completed: 'done',
  done: 'done',
}

export const todoStatus = (status: string): Todo['status'] | undefined =>
  Object.hasOwn(TODO_STATUSES, status) ? TODO_STATUSES[status] : undefined

export const progressOf = (todos: Todo[]): string =>
  `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`

export const todosOf = (input: unknown): Todo[] =>
  ['todos', 'items', 'plan']
    .flatMap((name) => list(input, name))
    .map((todo) => ({
      text: firstText(todo, 'content text title step'),
      status: todoStatus(text(todo, 'status')) ?? 'pending',
    }))

export const questionsOf = (input: unknown): Question[] =>
  (field(input, 'questions') ? list(input, 'questions') : [input]).map((question) => ({
    text: text(question, 'question'),
    header: text(question, 'header'),
    multiple: field(question, 'multiSelect') === true || field(question, 'multiple') === true,
    options: list(question, 'options').map((option) => ({
      label: typeof option === 'string' ? option : text(option, 'label'),
      description: text(option, 'description'),
    })),
  }))

/** Some agents give a command as its words. */
const commandOf = (input: unknown, named: string): string =>
  named || list(input, 'command').map(asText).join(' ')

type Particulars = Partial<Pick<ToolCall, 'object' | 'body' | 'edit' | 'path'>>

function particulars(kind: ActionKind, input: unknown, named: string, place: Place): Particulars {
  switch (kind) {
    case 'terminal': {
      const command = commandOf(input, named)
      const cwd = absolute(firstText(input, 'cwd workdir'), place)
      return command ? { object: command, body: { type: 'terminal', command, cwd } } : {}
    }
    case 'read':
    case 'edit': {
      const edit = kind === 'edit' ? proposedEdit(input, named, place) : undefined
      const path = edit?.path ?? (named && absolute(named, place))
      return path ? { edit, path, object: displayPath(place.folder, path) } : {}
    }
    case 'code':
      return named ? { body: { type: 'code', code: named, language: text(input, 'language') } } : {}
    case 'question': {
      const questions = questionsOf(input)
      return { object: questions[0]?.text, body: { type: 'question', questions, answers: null } }
    }
    case 'plan': {
      const plan = text(input, 'plan')
      return plan ? { object: planTitle(named), body: { type: 'plan', plan } } : {}
    }
    case 'todos': {
      const todos = todosOf(input)
      return todos.length > 0 ? { body: { type: 'todos', todos } } : {}
    }
    default:
      return {}
  }
}

export const planTitle = (plan: string): string => firstLine(plan, 120).replace(/^#+\s*/, '')

/** A call as its name and input show it. It counts as unknown until its adapter says what it does. */
export function describeTool(id: string, tool: string, input: unknown, place: Place): ToolCall {
  const { kind, verb, fields } = toolRow(tool)
  const named = firstText(input, fields)
  const { object = named, ...rest } = particulars(kind, input, named, place)
  const intent = { type: 'other', tool } as const
  const call = { id, tool, input, kind, verb, intent, body: { type: 'call' } } as const
  return { ...call, ...rest, object: firstLine(object, 400) }
}

/** What a read shows when the tool gives nothing but its answer. */
export function readBodyOf({ input, object: path }: ToolCall, result: string): ActionBody {
  const numbered = /^\s*(\d+)[\t→|]/.exec(result)
  const startLine = Number(numbered?.[1] ?? number(input, 'offset') ?? 1)
  const content = numbered ? result.replace(/^ *\d+[\t→|]/gm, '') : result
  return { type: 'read', path, startLine, text: content }
}
