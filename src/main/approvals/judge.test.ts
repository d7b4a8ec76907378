import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { tempFolder } from '../testing/temp.ts'
import { judge } from './judge.ts'
import type { Intent, Rules } from './types.ts'

function setUp() {
  const root = tempFolder({ 'p/a': '', 'p/src/b.ts': '', 'p/bare/HEAD': '', 'out/s': '' })
  const cwd = `${root}/p`
  symlinkSync('../out', `${cwd}/link`)
  symlinkSync('../out/new', `${cwd}/dangling`)
  symlinkSync('notes.md', `${cwd}/AGENTS.md`)
  symlinkSync('loop', `${cwd}/loop`)
  const base = { mode: 'auto', planning: false, grants: [], agentGrants: [], shellReads: true }
  /** Takes "read PATH", "edit PATH", "web URL", a kind of tool, or else a command. */
  const intentOf = (call: string): Intent => {
    const [type, rest] = call.split(' ')
    if (type === 'read' || type === 'edit') return { type, paths: [`${cwd}/${rest}`] }
    if (type === 'web') return { type, tool: 'Web', url: rest ?? null }
    if (type === 'code') return { type, warning: 'Anything.' }
    if (type === 'internal' || type === 'delegate' || type === 'other')
      return { type, tool: rest ?? 'T' }
    return { type: 'command', command: call, cwd }
  }
  return (call: string, rules: Partial<Rules> = {}): Promise<any> =>
    judge(intentOf(call), { ...base, folders: [cwd], ...rules } as Rules)
}

const MODES = ['ask', 'auto', 'accept-edits', 'full'] as const
const SIGN: any = { allow: '+', ask: '?', refuse: '-' }
const rows = (signs: string, calls: string[]) => calls.map((call) => [call, signs])

// Ask, Auto, Accept edits and Full; then the same while planning.
test.each([
  ...rows('++++ ++++', ['internal']),
  ...rows('???+ ????', ['other']),
  ...rows('??++ ----', ['edit a', 'edit new/deep/file']),
  ...rows('?+++ ?+++', [
    ...['read a', 'delegate', 'web', 'web https://example.com', 'ls -la', 'cat src/*.ts | wc -l'],
    ...['git status && git diff HEAD~1', 'cd src && cat ../a', 'grep -rn "/api" . 2>/dev/null'],
    ...['rg -g "*.ts" x 2>&1', 'sed -n 1,5p a', 'find . -name "*.ts"', 'git log --oneline -5'],
  ]),
  ...rows('???+ ???+', [
    ...['read ../out/s', 'read link/s', 'read link/../out/s', 'read loop', 'web file:///a'],
    ...['web http://localhost:3', 'web http://0x7f.1', 'web http://[::ffff:10.0.0.1]'],
    ...[
      'cat link/s',
      'cat li*/s',
      'cat ~/x',
      'cd .. && ls',
      'cd src; cat ../a',
      'grep -e x ../out',
    ],
  ]),
  ...rows('???+ ----', [
    ...[
      'edit dangling',
      'edit link/new',
      'edit src/claude.MD',
      'edit notes.md',
      'edit .git/config',
    ],
    ...[
      'edit .claude/skills/x/run.py',
      'edit .mcp.json',
      'edit loop',
      'npm test',
      'ls > x',
      'ls (',
    ],
    ...['cat $X', 'cat $(ls)', 'A=1 ls', 'git -c a=b log', 'git diff --output=x', 'rg --pre=x a'],
    ...['uniq a b', 'sort -o a', 'find . -delete', 'sed -n wx a', 'git branch x', './ls', 'ls &'],
    ...['cd bare && git status', 'cat {a,../out/s}', 'grep -R x .', 'ls\nrm a', '', 'code'],
  ]),
])('%j is %s', async (call, expected) => {
  const check = setUp()
  let signs = ''
  for (const planning of [false, true]) {
    for (const mode of MODES) {
      const verdict = await check(call, { mode, planning })
      signs += SIGN[verdict.decision]
      if (!verdict.offer?.length) continue
      const grants = verdict.offer
      expect(await check(call, { mode, grants })).toMatchObject({ because: 'grant' })
      expect((await check(call, { mode, grants, planning: true })).decision).not.toBe('allow')
      const asAgents = await check(call, { mode, agentGrants: grants })
      expect(asAgents.decision).toBe(mode === 'ask' ? 'ask' : 'allow')
    }
    signs += ' '
  }
  expect(signs.trim()).toBe(expected)
})

test.each([
  ['touch a', ['touch b'], ['rm a', 'touch ../x', 'touch CLAUDE.md', 'touch dangling']],
  ['git status && rm -rf tmp', [], ['rm -rf tmp', 'git status && rm -rf src']],
  [
    'npm test',
    ['npm test -- a', 'cd src && npm test 2>&1 | tail -5'],
    ['npm test && touch x', 'npm test > x', 'npm test $(rm x)', 'npm test "', 'npm publish'],
  ],
  ['npm run build', ['npm run build -- -w'], ['npm run x', 'npm run build --script-shell=x']],
  ['git branch x', ['git branch y'], ['git branch -D y', 'git branch --del y', 'git push']],
  ['other mcp__db__query', ['other mcp__db__query'], ['other mcp__db__drop', 'code']],
  ['web http://localhost:3/a', ['web http://localhost:3/b'], ['web http://localhost:4/a']],
  ['edit a', ['edit src/b.ts'], ['edit CLAUDE.md', 'edit .git/HEAD', 'edit link/s']],
])('what allowing %j for the session covers', async (first, covered, asking) => {
  const check = setUp()
  const grants = (await check(first)).offer
  for (const call of covered) expect((await check(call, { grants })).decision, call).toBe('allow')
  for (const call of asking) expect((await check(call, { grants })).decision, call).toBe('ask')
})

test.each([
  '/bin/rm a',
  'sudo ls',
  'sh -c ls',
  'node -e 1',
  'git push',
  'find . -delete',
  'ls "',
  'belay run x',
  'cline x',
])('%j is offered only as that line, with a warning', async (command) => {
  expect(await setUp()(command)).toMatchObject({
    offer: [{ type: 'command-exact', command }],
    warning: expect.any(String),
  })
})

test('with shell reads off, a read asks but needs no checkpoint', async () => {
  const verdict = await setUp()('ls', { shellReads: false })
  expect(verdict).toMatchObject({ decision: 'ask', mayWrite: false })
})
