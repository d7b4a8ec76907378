import { join } from 'shlex'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fuzz, madeOf } from '../../main/testing/fuzz.ts'
import { addressProblem, formatPairs, parseCommand, parsePairs } from './parse.ts'

test('a command is split as a shell would, and nothing in it is expanded', () => {
  expect(parseCommand(`npx -y "my server" '$HOME' *`)).toEqual({
    command: 'npx',
    args: ['-y', 'my server', '$HOME', '*'],
  })
  expect(parseCommand('"C:\\My Tools\\a.exe" C:\\x')).toEqual({
    command: 'C:\\My Tools\\a.exe',
    args: ['C:\\x'],
  })
  expect(() => parseCommand('run "open')).toThrow('A quote is not closed')
  expect(() => parseCommand('A=1 run')).toThrow('Start with the program')
  expect(() => parseCommand('')).toThrow('Enter the command')
})

test.each([
  [String.raw`'a\\'"'"'b'`, String.raw`a\\'b`],
  [String.raw`"a\\\\b""c"`, String.raw`a\\bc`],
  [String.raw`a\\\\"b"`, String.raw`a\\b`],
  [String.raw`"\$a\d"\ ''`, String.raw`$a\d `],
])('the argument %s is unescaped once', (typed, word) => {
  expect(parseCommand(`run ${typed}`).args).toEqual([word])
})

test('a command comes back as it was shown', async () => {
  await fuzz(fc.array(madeOf([...'a \\\\\'"$\n*`é'], 6)), 300, (args) =>
    expect(parseCommand(join(['run', ...args]))).toEqual({ command: 'run', args }),
  )
})

test('variables and headers come back as they were, and a bad line is named', () => {
  const pairs = { A: 'x=y: z', EMPTY: '' }
  for (const field of ['env', 'headers'] as const) {
    expect(parsePairs(field, formatPairs(field, pairs))).toEqual(pairs)
  }
  expect(() => parsePairs('env', 'A=1\n\nsecret')).toThrow(/^Write line 3 as NAME=value\.$/)
  expect(() => parsePairs('headers', 'A: 1\nA: 2')).toThrow('A is there twice.')
})

test('an address needs its scheme', () => {
  expect(addressProblem('http://localhost:11434/v1')).toBeNull()
  for (const bad of ['localhost:11434', 'http://', 'http://a b', 'file:///x']) {
    expect(addressProblem(bad)).toContain('http://')
  }
})
