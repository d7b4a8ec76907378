import { expect, test } from 'vitest'
import { grantsFromRules } from './rules.ts'

const grantsOf = (rule: string) => grantsFromRules([rule], { folder: '/p', home: '/h' })

test.each([
  ['Bash(npm run test:*)', { type: 'command-prefix', words: ['npm', 'run', 'test'] }],
  ['Bash(git commit *)', { type: 'command-prefix', words: ['git', 'commit'] }],
  ['Bash(npm test)', { type: 'command-exact', command: 'npm test' }],
  ['Edit(./docs/**)', { type: 'path', access: 'edit', path: '/p/docs' }],
  ['Read(~/notes/**)', { type: 'path', access: 'read', path: '/h/notes' }],
  ['Read(//etc/hosts)', { type: 'path', access: 'read', path: '/etc/hosts' }],
  ['Edit', { type: 'edits' }],
  ['WebFetch(domain:example.com)', { type: 'web-host', host: 'example.com' }],
  ['mcp__db', { type: 'tool-prefix', prefix: 'mcp__db__' }],
  ['mcp__db__query', { type: 'tool', tool: 'mcp__db__query' }],
])('%s becomes a grant', (rule, grant) => {
  expect(grantsOf(rule)).toEqual([grant])
})

test.each([
  'Bash',
  'Bash(git * main)',
  'Edit(src/*.ts)',
  'Edit(/src/**)',
  'Read(../x)',
  'Agent(a)',
])('%s gives none', (rule) => expect(grantsOf(rule)).toEqual([]))
