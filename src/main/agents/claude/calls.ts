import type { Intent } from '../../approvals/types.ts'
import { describeTool } from '../tools/describe.ts'
import { field, text } from '../tools/fields.ts'
import { absolute, type Place } from '../tools/place.ts'
import type { ToolCall } from '../types.ts'

/** Undefined leaves the call an unknown one, which asks. */
type IntentOf = (call: ToolCall, place: Place) => Intent | undefined

// A request for more reach than the sandbox gives is never routine.
const command: IntentOf = ({ body, input }, { cwd }) =>
  body.type === 'terminal' && field(input, 'dangerouslyDisableSandbox') !== true
    ? { type: 'command', command: text(input, 'command'), cwd }
    : undefined

/** Only the field that the tool itself reads may decide, whatever else the input holds. */
const onFile =
  (type: 'read' | 'edit', name = 'file_path'): IntentOf =>
  ({ input }, place) => ({ type, paths: [absolute(text(input, name), place)] })

const search: IntentOf = ({ input, tool }, place) => {
  const root = absolute(text(input, 'path'), place)
  const glob = text(input, tool === 'Glob' ? 'pattern' : 'glob')
  // A glob can reach outside its root. Past a wildcard, `..` could lead anywhere.
  const reach = glob.includes('..') || /[{,][/~]/.test(glob) ? '/' : glob.replace(/[*?[{].*/s, '')
  return { type: 'read', paths: [root, absolute(reach, { ...place, cwd: root })] }
}

// An isolated subagent makes a worktree or runs elsewhere, which is more than delegating.
const delegate: IntentOf = ({ input, tool }) =>
  field(input, 'isolation') ? undefined : { type: 'delegate', tool }

const internal: IntentOf = () => ({ type: 'internal' })

/** What Claude Code's own tools do. An MCP tool is never trusted by its name. */
const INTENTS = new Map<string, IntentOf>(
  Object.entries({
    ...{ Bash: command, Monitor: command, Glob: search, Grep: search },
    ...{ Write: onFile('edit'), Edit: onFile('edit'), MultiEdit: onFile('edit') },
    ...{ Read: onFile('read'), NotebookEdit: onFile('edit', 'notebook_path') },
    ...{ Agent: delegate, Task: delegate },
    ...{ TodoWrite: internal, TaskCreate: internal, TaskUpdate: internal, TaskList: internal },
    ...{ TaskGet: internal, TaskOutput: internal, ToolSearch: internal, EnterPlanMode: internal },
    WebFetch: ({ tool, input }) => ({ type: 'web', tool, url: text(input, 'url') }),
    WebSearch: ({ tool }) => ({ type: 'web', tool, url: null }),
  } satisfies Record<string, IntentOf>),
)

export function describeCall(id: string, tool: string, input: unknown, place: Place): ToolCall {
  const call = describeTool(id, tool, input, place)
  return { ...call, intent: INTENTS.get(tool)?.(call, place) ?? call.intent }
}
