import { resolve } from 'node:path'
import { firstLine } from '../../../shared/format.ts'
import type { Question } from '../../../shared/requests.ts'
import { displayPath } from '../../projects/paths.ts'
import type { ProposedEdit } from '../../review/proposed-edit.ts'
import type { ToolCall } from '../types.ts'
import { field, list, text } from './fields.ts'

export interface Place {
  folder: string
  /** Where the agent's shell now is. */
  cwd: string
  home: string
}

type Description = Partial<Omit<ToolCall, 'id' | 'tool' | 'input'>>
type Describe = (input: unknown, place: Place, tool: string) => Description

const absolute = (path: string, { cwd, home }: Place): string =>
  resolve(
    cwd,
    path.trim().replace(/^~(?=$|[\\/])/, () => home),
  )

export const questionsOf = (input: unknown): Question[] =>
  list(input, 'questions').map((question) => ({
    text: text(question, 'question'),
    header: text(question, 'header'),
    multiple: field(question, 'multiSelect') === true,
    options: list(question, 'options').map((option) => ({
      label: text(option, 'label'),
      description: text(option, 'description'),
    })),
  }))

const command: Describe = (input, { cwd }, tool) => {
  const line = text(input, 'command')
  if (!line) return {}
  return {
    kind: 'terminal',
    verb: 'Ran',
    object: line,
    body: { type: 'terminal', command: line, cwd },
    // The policy parses POSIX shell only, and a request for more reach is never routine.
    intent:
      tool === 'PowerShell' || field(input, 'dangerouslyDisableSandbox') === true
        ? { type: 'other', tool }
        : { type: 'command', command: line, cwd },
  }
}

function fileEdit(verb: string, path: string, place: Place, edit?: ProposedEdit): Description {
  const object = displayPath(place.folder, path)
  return { kind: 'edit', verb, object, edit, intent: { type: 'edit', paths: [path] } }
}

const replacing: Describe = (input, place) => {
  const path = absolute(text(input, 'file_path'), place)
  const edits = field(input, 'edits') ? list(input, 'edits') : [input]
  const replacements = edits.map((edit) => ({
    old: text(edit, 'old_string'),
    new: text(edit, 'new_string'),
    all: field(edit, 'replace_all') === true,
  }))
  return fileEdit('Edited', path, place, { path, replacements })
}

const search: Describe = (input, place, tool) => {
  const root = absolute(text(input, 'path'), place)
  const glob = text(input, tool === 'Glob' ? 'pattern' : 'glob')
  // A glob can reach outside its root. Past a wildcard, `..` could lead anywhere.
  const reach = glob.includes('..') || /[{,][/~]/.test(glob) ? '/' : glob.replace(/[*?[{].*/s, '')
  return {
    kind: 'search',
    verb: 'Searched',
    object: text(input, 'pattern'),
    intent: { type: 'read', paths: [root, absolute(reach, { ...place, cwd: root })] },
  }
}

const delegate: Describe = (input, _, tool) => ({
  kind: 'subtask',
  verb: 'Delegated a subtask',
  object: text(input, 'description'),
  // An isolated subagent makes a worktree or runs elsewhere, which is more than delegating.
  intent: { type: field(input, 'isolation') ? 'other' : 'delegate', tool },
})

const internal =
  (verb: string, kind: ToolCall['kind'] = 'other'): Describe =>
  () => ({ kind, verb, intent: { type: 'internal' } })

const TOOLS: Record<string, Describe> = {
  Bash: command,
  PowerShell: command,
  Monitor: command,
  Read(input, place) {
    const path = absolute(text(input, 'file_path'), place)
    const object = displayPath(place.folder, path)
    return { kind: 'read', verb: 'Read', object, intent: { type: 'read', paths: [path] } }
  },
  Write(input, place) {
    const path = absolute(text(input, 'file_path'), place)
    return fileEdit('Wrote', path, place, { path, content: text(input, 'content') })
  },
  Edit: replacing,
  MultiEdit: replacing,
  NotebookEdit: (input, place) =>
    fileEdit('Edited', absolute(text(input, 'notebook_path'), place), place),
  Glob: search,
  Grep: search,
  WebFetch(input, _, tool) {
    const url = text(input, 'url')
    return { kind: 'web', verb: 'Opened', object: url, intent: { type: 'web', tool, url } }
  },
  WebSearch: (input, _, tool) => ({
    kind: 'web',
    verb: 'Opened',
    object: text(input, 'query'),
    intent: { type: 'web', tool, url: null },
  }),
  Agent: delegate,
  Task: delegate,
  Skill: (input) => ({ kind: 'skill', verb: 'Applied a skill', object: text(input, 'skill') }),
  AskUserQuestion(input) {
    const questions = questionsOf(input)
    const body = { type: 'question', questions, answers: null } as const
    return { kind: 'question', verb: 'Asked you', object: questions[0]?.text, body }
  },
  ExitPlanMode(input) {
    const plan = text(input, 'plan')
    const object = firstLine(plan).replace(/^#+\s*/, '')
    return { kind: 'plan', verb: 'Proposed a plan', object, body: { type: 'plan', plan } }
  },
  EnterPlanMode: internal('Began planning', 'plan'),
  TodoWrite: internal('Updated the to-do list', 'todos'),
  TaskCreate: internal('Updated the to-do list', 'todos'),
  TaskUpdate: internal('Updated the to-do list', 'todos'),
  TaskList: internal('Looked at the to-do list', 'todos'),
  TaskGet: internal('Looked at the to-do list', 'todos'),
  TaskOutput: internal('Checked on background work'),
  ToolSearch: internal('Looked up its tools'),
}

export function describeCall(id: string, tool: string, input: unknown, place: Place): ToolCall {
  const known = Object.hasOwn(TOOLS, tool) ? TOOLS[tool]?.(input, place, tool) : undefined
  return {
    id,
    tool,
    input,
    kind: 'other',
    verb: tool,
    intent: { type: 'other', tool },
    body: { type: 'call' },
    ...known,
    object: firstLine(known?.object ?? '', 400),
  }
}
