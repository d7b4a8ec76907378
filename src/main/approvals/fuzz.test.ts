import { spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bounded, fuzz, fuzzLong, madeOf, stretched } from '../testing/fuzz.ts'
import { bytesOf, commitAll } from '../testing/repository.ts'
import { tempFolder } from '../testing/temp.ts'
import { judge } from './judge.ts'
import { parseLine } from './shell/parse.ts'
import { SYNTAX } from './testing/syntax.ts'
import type { Intent, Rules } from './types.ts'

const OUTSIDE = 'kept-outside'

function setUp() {
  const root = tempFolder({
    ...{ 'p/a': 'b\na\n', 'p/src/b': 'b\n', 'p/flags/-omade': '', 'p/flags/c': 'c\n' },
    'out/s': `${OUTSIDE}\n`,
  })
  const cwd = `${root}/p`
  symlinkSync('../out', `${cwd}/link`)
  const base = { mode: 'auto', planning: false, grants: [], agentGrants: [], shellReads: true }
  const check = (intent: Intent | string, rules: Partial<Rules> = {}) =>
    judge(typeof intent === 'string' ? { type: 'command', command: intent, cwd } : intent, {
      ...base,
      folders: [cwd],
      ...rules,
    } as Rules)
  return { root, cwd, check }
}

const oneOf = (words: string) => fc.constantFrom(...words.split('·'))

/** Reads, with the flags and syntax that would make them write or look outside. All of it is harmless. */
const argument = fc.oneof(
  { weight: 3, arbitrary: oneOf('a·src/b·src·.·made·"a"·\\a·*·src/*·[a]·-n·-r·-u·-c·--·-·1·2>&1') },
  oneOf(
    '-o·-omade·--output=made·-i·-R·-e·-f·-k·-t·-delete·-fprint·-name·wmade·-L·HEAD:a·link·link/s·' +
      "l*/s·../out/s·link/../out/s·{a,link/s}·>made·>>a·2>made·>&made·<link/s·$(>made)·`>made`·$'-o'·" +
      '"$(>made)"·<(>made)·>/dev/null·#·\\\n·""',
  ),
)
const program = oneOf(
  'ls·cat·head·tail·wc·nl·sort·sort·uniq·uniq·cut -c1·echo·grep·grep .·find·sed -n 1p·sed -n·' +
    'git diff·git log·git show·git branch·git tag·git status·cd src &&·cd flags && sort·cd link; cat·tee',
)
const step = fc
  .tuple(program, fc.array(argument, { maxLength: 3 }))
  .map((all) => all.flat().join(' '))
const line = fc
  .tuple(step, fc.option(fc.tuple(oneOf(';·&&·||·|·\n·&·|&'), step), { freq: 2, nil: [] }))
  .map((all) => all.flat().join(' '))

test('what counts as a read changes nothing and shows nothing from outside, in real Bash', async () => {
  const { root, cwd, check } = setUp()
  commitAll(cwd)
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1' }
  // Git may refresh the times that its index keeps.
  const state = () => ({ ...bytesOf(root), 'p/.git/index': '' })
  const before = state()
  let allowed = 0
  await fuzz(line, 150, async (command) => {
    if ((await check(command)).decision !== 'allow') return
    allowed++
    const { stdout } = spawnSync('/bin/bash', ['--norc', '-c', command], { cwd, env, input: '' })
    expect(String(stdout)).not.toContain(OUTSIDE)
    expect(state()).toEqual(before)
  })
  expect(allowed).toBeGreaterThan(0)
})

test('a random line is allowed only if Bash parses it and runs nothing but the reads', async () => {
  const { check } = setUp()
  const cwd = tempFolder()
  const pieces = [...' \n;&|()<>"\'`\\#${}*!a', ' ', ' ', 'echo ', ' echo ', '&&', '2>&1', 'fi']
  let allowed = 0
  await fuzz(madeOf(pieces, 7), 400, async (tail) => {
    const command = `echo ${tail}`
    if ((await check(command)).decision !== 'allow') return
    allowed++
    // With no PATH, any other command is "not found", and shows on stderr as a syntax error does.
    const bash = spawnSync('/bin/bash', ['--norc', '-c', command], { cwd, env: { PATH: cwd } })
    expect(String(bash.stderr)).toBe('')
  })
  expect(allowed).toBeGreaterThan(0)
})

test('the policy keeps its promises for any call, mode and grants', async () => {
  const { root, cwd, check } = setUp()
  const path = madeOf([cwd, ...'/ / .. a link .git CLAUDE.md \0 \\ \ud800'.split(' ')], 6)
  const url = madeOf('http:// file:// localhost a.org [::1] @ : / . % 0x7f'.split(' '), 5)
  const call = fc.oneof(
    line,
    madeOf(SYNTAX),
    fc.record({ type: oneOf('read·edit'), paths: fc.array(path, { maxLength: 2 }) }),
    fc.record({ type: oneOf('web'), tool: oneOf('Web'), url }),
  )
  const grants = fc.subarray([
    ...['ls', 'echo', 'cat', 'tee', 'a'].map((name) => ({ type: 'command-prefix', words: [name] })),
    ...['read', 'edit'].map((access) => ({ type: 'path', access, path: root })),
    ...[{ type: 'edits' }, { type: 'reads' }, { type: 'tool-prefix', prefix: '' }],
  ])
  const mode = oneOf('ask·auto·accept-edits')
  const rules = fc.record({ mode, planning: fc.boolean(), grants, agentGrants: grants })
  const isUnreadable = (intent: any) => {
    if (typeof intent === 'string') return !parseLine(intent)?.steps
    if (intent.type === 'web') return !/^https?:$/.test(URL.parse(intent.url)?.protocol ?? '')
    const isBad = (one: string) => !one.startsWith('/') || one.includes('\0')
    return intent.paths.length === 0 || intent.paths.some(isBad)
  }
  await fuzz(fc.tuple<any[]>(call, rules), 400, async ([intent, given]) => {
    const verdict = await check(intent, given)
    if (isUnreadable(intent)) expect(verdict.decision).not.toBe('allow')
    if (given.planning && verdict.mayWrite) expect(verdict.decision).toBe('refuse')
    if (verdict.decision !== 'ask' || verdict.offer.length === 0) return
    const granted = await check(intent, { ...given, grants: [...given.grants, ...verdict.offer] })
    expect(granted.decision).toBe('allow')
  })
})

test('no long line keeps the policy busy', async () => {
  const { check } = setUp()
  await fuzzLong(SYNTAX, 10, async (command) =>
    expect((await check(command, { mode: 'ask' })).decision).toBe('ask'),
  )
})

test.each<[string, Intent | string, string]>([
  ['open braces', stretched('rm ', '{,'), 'can delete'],
  ['a name of digits', stretched('', '1', 'a ../x'), 'outside'],
  ['nested functions', stretched('', 'f() '), "can't parse"],
  ['nested substitutions', `echo ${'$(echo '.repeat(50)}${')'.repeat(50)}`, "can't parse"],
  ['endless here-documents', stretched('', '<<a'), "can't parse"],
  ['many words', stretched('ls', ' a'), 'too long'],
  ['a deep path', `cat ${'a/'.repeat(30_000)}`, 'folders deep'],
  ['many deep paths', `cat ${`${'/'.repeat(400)} `.repeat(101)}`, 'too many files'],
  ['dots in a host', { type: 'web', tool: 'W', url: stretched('http://a', '.', 'lan') }, 'private'],
])('a call with %s is soon judged, with the reason to ask', async (_, call, warning) => {
  const { check } = setUp()
  expect(await bounded(() => check(call))).toMatchObject({
    decision: 'ask',
    warning: expect.stringContaining(warning),
  })
})
