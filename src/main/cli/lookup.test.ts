import { expect, test } from 'vitest'
import { pickCheckpoint } from './lookup.ts'

const all: any[] = [
  { id: 'abcd11111111', name: 'twice' },
  { id: 'abcd22222222', name: 'twice' },
  { id: 'beef33333333', name: 'abcd11111111' },
  { id: 'cafe44444444', name: 'beef' },
]
const pick = (typed: string) => pickCheckpoint(all, typed, '/shop').id

test('a whole id wins over a name, and a name over the start of an id', () => {
  expect(['abcd11111111', 'beef', 'ABCD2'].map(pick)).toEqual([all[0].id, all[3].id, all[1].id])
})

test.for([
  ['abcd', 'fits abcd11111111 and abcd22222222'],
  ['twice', 'fits abcd11111111 and abcd22222222'],
  ['ca', 'Give at least 4 characters'],
  ['', '/shop has no checkpoint ""'],
  ['nope', '/shop has no checkpoint "nope"'],
])('%j picks none', ([typed, message]) => {
  expect(() => pick(typed!)).toThrow(message)
})
