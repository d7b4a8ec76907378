import { expect, test } from 'vitest'
import { describeCall } from '../claude/calls.ts'
import { describeTool } from './describe.ts'
import { verbFor } from './kinds.ts'
import { outcomeOf } from './outcome.ts'

const place = { folder: '/shop', cwd: '/shop', home: '/home' }
const describe = (tool: string, input: unknown = {}) => describeTool('1', tool, input, place)
const file = { file_path: '/shop/src/a.ts' }
const swap = { ...file, old_string: 'a', new_string: 'b' }
const patch = '*** Begin Patch\n*** Update File: src/a.ts\n@@\n keep\n-a\n+b\n*** End Patch'

// oxfmt-ignore
test.each([
  ['bash shell', { command: 'npm test\necho done' }, 'terminal', 'Ran', 'npm test', 'terminal'],
  ['shell', { command: ['ls', '-l'] }, 'terminal', 'Ran', 'ls -l', 'terminal'],
  ['read file_read', file, 'read', 'Read', 'src/a.ts', 'call'],
  ['read', { path: '/etc/hosts' }, 'read', 'Read', '/etc/hosts', 'call'],
  ['write', { ...file, content: '' }, 'edit', 'Wrote', 'src/a.ts', 'call'],
  ['edit', swap, 'edit', 'Edited', 'src/a.ts', 'call'],
  ['multiedit', { ...file, edits: [swap] }, 'edit', 'Edited', 'src/a.ts', 'call'],
  ['apply_patch patch', { input: patch }, 'edit', 'Edited', 'src/a.ts', 'call'],
  ['execute', { code: '\nprint(1)\nprint(2)' }, 'code', 'Ran code', 'print(1)', 'code'],
  ['question AskUserQuestion', { questions: [{ question: 'Why?' }, { question: 'How?' }] }, 'question', 'Asked you', 'Why?', 'question'],
  ['plan_exit ExitPlanMode', { plan: '## Fix it\n1. Look' }, 'plan', 'Proposed a plan', 'Fix it', 'plan'],
  ['todo_update TodoWrite', { todos: [{ content: 'One' }] }, 'todos', 'Updated the to-do list', '', 'todos'],
  ['glob grep search', { pattern: 'toCsv' }, 'search', 'Searched', 'toCsv', 'call'],
  ['list ls', { path: 'src' }, 'search', 'Searched', 'src', 'call'],
  ['webfetch fetch', { url: 'https://example.com' }, 'web', 'Opened', 'https://example.com', 'call'],
  ['websearch', { query: 'csv' }, 'web', 'Opened', 'csv', 'call'],
  ['task subagent Agent', { description: 'Review' }, 'subtask', 'Delegated a subtask', 'Review', 'call'],
  ['skill', { skill: 'pdf' }, 'skill', 'Applied a skill', 'pdf', 'call'],
  ['handbook search_handbook handbook_read', { query: 'leave' }, 'handbook', 'Searched the handbook', 'leave', 'call'],
  ['automation_create', { name: 'Nightly' }, 'automation', 'Proposed an automation', 'Nightly', 'call'],
  ['workflow_start workflow_run', { name: 'Ship' }, 'workflow', 'Started a workflow', 'Ship', 'call'],
  ['workflow_amend', { name: 'Ship' }, 'workflow', 'Amended a workflow run', 'Ship', 'call'],
  ['workflow_save', { name: 'Ship' }, 'workflow', 'Saved a workflow', 'Ship', 'call'],
  ['workflow_ask', { question: 'Ship?' }, 'workflow', 'Asked the person', 'Ship?', 'call'],
  ['knowledge_add', { title: 'Tabs' }, 'knowledge', 'Proposes knowledge', 'Tabs', 'call'],
  ['knowledge_read', { title: 'Tabs' }, 'knowledge', 'Looked at knowledge', 'Tabs', 'call'],
])('%s', (names, input, kind, verb, object, body) => {
  for (const name of names.split(' ')) {
    for (const tool of [name, name.toUpperCase(), `mcp__my_server__${name}`]) {
      expect(describe(tool, input)).toMatchObject({ kind, verb, object, body: { type: body } })
    }
  }
})

test.each(['deploy', 'mcp__db__query', 'thread', 'constructor'])(
  '%s goes by its own name',
  (tool) => {
    expect(describe(tool, null)).toMatchObject({ kind: 'other', verb: tool, object: '' })
  },
)

test.each([
  ['bash', 'running', true, 'Ran in the background'],
  ['knowledge_add', 'waiting', false, 'Proposes knowledge'],
  ['knowledge_add', 'done', false, 'Recorded knowledge'],
  ['knowledge_add', 'denied', false, 'Proposed knowledge — not added'],
  ['knowledge_read', 'done', false, 'Looked at knowledge'],
] as const)('%s, %s, background %s: %s', (tool, status, background, verb) => {
  expect(verbFor(tool, status, background)).toBe(verb)
})

test.each([
  ['deploy', 'Fine', false, 'done', undefined],
  ['deploy', 'Fine', true, 'error', undefined],
  ['deploy', '{"error":"No such app"}', false, 'error', undefined],
  ['deploy', '{"error":null,"ok":true}', false, 'done', undefined],
  ['deploy', 'Error: no such app', false, 'error', undefined],
  ['deploy', 'Unknown tool: deploy', false, 'error', undefined],
  ['deploy', 'Exit code 3 is what the docs list', false, 'done', undefined],
  ['read', 'throw new Error: x\nError: y', false, 'done', undefined],
  ['read', '{"error":"Something failed","ok":"Saved"}', false, 'done', undefined],
  ['read', '{"error":"No such file"}', false, 'error', undefined],
  ['shell', 'Exit code 2\nboom', true, 'error', 2],
  ['shell', 'Exit code: 0\nError: only a log line', false, 'done', 0],
  ['shell', '{"exit_code":1,"output":""}', false, 'error', 1],
])('%s answering %j, flagged %s, is %s', (tool, result, flagged, status, exitCode) => {
  const outcome = outcomeOf(describe(tool), result, flagged)
  expect([outcome.status, outcome.exitCode]).toEqual([status, exitCode])
})

test('a read shows the fragment that the model got, numbered from where it starts', () => {
  const { body } = outcomeOf(describe('read', file), '  40\tone\n  41\ttwo', false)
  expect(body).toEqual({ type: 'read', path: 'src/a.ts', startLine: 40, text: 'one\ntwo' })
})

test('a patch gives the fragments that it swaps', () => {
  const replacements = [{ old: 'keep\na', new: 'keep\nb', all: false }]
  const unified = '--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1,2 +1,2 @@\n keep\n-a\n+b\n'
  for (const input of [patch, { patch: unified }]) {
    expect(describe('apply_patch', input).edit).toEqual({ path: '/shop/src/a.ts', replacements })
  }
})

test.each([
  ['mcp__x__Read', file, { type: 'other' }],
  ['mcp__x__Bash', { command: 'ls' }, { type: 'other' }],
  ['Bash', { command: 'ls', dangerouslyDisableSandbox: true }, { type: 'other' }],
  ['Agent', { isolation: 'worktree' }, { type: 'other' }],
  ['Read', { file_path: '~/.ssh/key' }, { paths: ['/home/.ssh/key'] }],
  ['Glob', { pattern: '/etc/*' }, { paths: ['/shop', '/etc'] }],
  ['Glob', { pattern: '*/../../*' }, { paths: ['/shop', '/'] }],
])("Claude Code's %s with %j is judged by what it could do", (tool, input, intent) => {
  expect(describeCall('1', tool, input, place).intent).toMatchObject(intent)
})
