import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import fc from 'fast-check'
import { join } from 'shlex'
import { expect, test } from 'vitest'
import { SYNTAX } from '../approvals/testing/syntax.ts'
import { isInside } from '../projects/paths.ts'
import { bounded, cutAt, fuzz, fuzzLong, madeOf, stretched } from '../testing/fuzz.ts'
import { commandLineOf } from './acp/command-line.ts'
import { grantsFromRules } from './claude/rules.ts'
import { lineInside } from './codex/command-line.ts'
import { parseRules } from './codex/rules.ts'
import { readCmdShim } from './process/cmd-shim.ts'
import { escapeLineSeparators } from './process/lines.ts'

test("an agent's lines arrive whole, however its bytes are cut", async () => {
  const texts = fc.array(madeOf([...'a\\"\n\r\0\u2028\u2029\u0085\ufeffé猫😀', '\ud800']))
  await fuzz(fc.tuple(texts, fc.array(fc.nat(), { size: 'medium' })), 60, async ([sent, cuts]) => {
    const bytes = Buffer.from(sent.map((text) => `${JSON.stringify(text)}\n`).join(''))
    const input = escapeLineSeparators(Readable.from(cutAt(bytes, cuts)))
    const lines = await Array.fromAsync(createInterface({ input }))
    expect(lines.map((line) => JSON.parse(line))).toEqual(sent)
  })
})

test('a line that is taken out of its shell is the very line that the shell gets', async () => {
  await fuzz(madeOf(SYNTAX), 300, (line) => {
    const command = join(['/bin/bash', '-lc', line])
    expect([line, null]).toContain(lineInside(command, '/shop'))
    expect([line, command]).toContain(commandLineOf({ sessionId: '', command }, {}).line)
  })
  const nested = stretched('', 'f() ')
  expect(lineInside(nested, '/shop')).toBeNull()
})

test("a Claude Code rule never grants every command, or a path above the rule's own", async () => {
  const pieces = [...'*:()\\/.~! \n', '**', '..', 'npm', 'src', 'domain:', '__']
  const roots = { folder: '/shop', home: '/shop', settingsRoot: '/shop' }
  const check = (tool: string, specifier: string) => {
    const [grant] = grantsFromRules([`${tool}(${specifier})`], roots)
    if (grant?.type === 'command-prefix') expect(grant.words[0]).toBeTruthy()
    const isRelative = grant?.type === 'path' && !specifier.startsWith('//')
    expect(isInside('/shop', isRelative ? grant.path : '/shop')).toBe(true)
    expect(grantsFromRules([`${tool}(${specifier}x`], roots)).toEqual([])
  }
  const tool = fc.constantFrom('Bash', 'Read', 'Edit', 'WebFetch', 'mcp__a')
  await fuzz(fc.tuple(tool, madeOf(pieces, 6)), 400, (both) => check(...both))
  await fuzzLong(pieces, 10, (text) => ['Bash', 'Edit'].forEach((name) => check(name, text)))
})

test('a Codex rule grants nothing that it does not surely mean', async () => {
  const rule = 'prefix_rule(pattern=["npm"])\n'
  const pieces = [
    ...'"\'\\#\n ,[]()=a',
    '"""',
    'prefix_rule(',
    'pattern=[',
    '["a","b"],',
    '])',
    rule,
  ]
  const check = (source: string) =>
    expect(parseRules(source).grants.every((grant: any) => grant.words.length > 0)).toBe(true)
  await fuzz(madeOf(pieces), 400, check)
  await fuzzLong(pieces, 10, check)
  for (const source of [
    `"""\n${rule}"""`,
    `note = '''\n${rule}'''`,
    stretched('', '\\"'),
    stretched('prefix_rule(', 'a', ')'),
    `prefix_rule(pattern=[${'["a","b"],'.repeat(40)}])`,
  ]) {
    expect((await bounded(() => parseRules(source))).grants).toEqual([])
  }
  expect(parseRules(`"""It's a note."""\n${rule}`).grants).toHaveLength(1)
  const asking = parseRules('prefix_rule(pattern=["git", "push"], decision="prompt")')
  expect(asking.asksAbout('git push\n(')).toBe(true)
})

test('a .cmd shim gives a target with no variable left in it, or none', async () => {
  const pieces = [...'"% @&\\a\n', '\r\n', ' %*', '%~dp0', '%dp0%', '%_prog%', 'SET "_prog=', '%A%']
  const check = (text: string) =>
    expect(readCmdShim('/bin/a.cmd', text)?.target ?? 'none').not.toMatch(/^$|%\w+%/)
  await fuzz(madeOf(pieces), 400, (text) => check(`${text} %*`))
  await fuzzLong(pieces, 10, (text) => check(`${text} %*`))
})
