import { expect, test } from 'vitest'
import { oneLine, safeJson, safeLine, safePath } from './text.ts'

test.for([
  ['src/é 😀.ts', 'src/é 😀.ts'],
  ['a\x1b]0;x\x07\n', String.raw`"a\033]0;x\007\n"`],
  ['back\\n "slash"', String.raw`"back\\n \"slash\""`],
  ['\u202egpj.exe\x9b', String.raw`"\342\200\256gpj.exe\302\233"`],
  ['latin\udce9', String.raw`"latin\351"`],
])('the path %j is shown safely', ([path, shown]) => {
  expect(safePath(path!)).toBe(shown)
})

test('messages, lines and JSON hold nothing that a terminal obeys', () => {
  expect(oneLine(' one\r\n  two\x1b[2J\n')).toBe(String.raw`one two\033[2J`)
  expect(safeLine('\tcode\r\x1b')).toBe('\tcode\\r\\033')
  const value = { path: '\x1b\x7f\x9b\u202e\u2028\udce9' }
  expect(safeJson(value)).toMatch(/^[ -~]+$/)
  expect(JSON.parse(safeJson(value))).toEqual(value)
})
