import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { actionBody } from '../../shared/action-detail.ts'
import { item } from '../../shared/items.ts'
import { bounded, cutAt, fuzz, fuzzLong, madeOf, stretched } from '../testing/fuzz.ts'
import { tempFolder } from '../testing/temp.ts'
import { describeLog } from './logs/describe.ts'
import { RecordFile } from './logs/record-file.ts'
import { Reading } from './reading.ts'
import { unpackRows } from './rows/packed-rows.ts'
import { SAMPLES } from './testing/samples.ts'

const jsonOf = (bytes: Uint8Array) => JSON.parse(Buffer.from(bytes).toString())

/** Reads a log to its end, as an import does, and checks that every row is one that can be shown. */
function importText(folder: string, text: string | Buffer) {
  const path = join(folder, 'log.jsonl')
  writeFileSync(path, text)
  const log = describeLog(path)
  if (typeof log === 'string') return []
  const reading = new Reading({ log, home: folder, prefix: 'p', stored: null })
  const rows = []
  for (let batches = 0, complete = false; !complete; batches++) {
    expect(batches).toBeLessThan(100)
    const { space, rowBytes, progress } = reading.next({ spans: [], cut: [] })
    expect(Number.isFinite(progress.outputTokens)).toBe(true)
    rows.push(...unpackRows(space, rowBytes))
    complete = progress.complete
  }
  for (const { id, parentId, data, detail } of rows) {
    expect(parentId).not.toBe(id)
    item.parse({ position: 0, ...jsonOf(data) })
    if (detail) actionBody.parse(jsonOf(detail[1]))
  }
  return rows
}

/** Every field of these records, as its owner and its name. */
const fieldsOf = (value: any): [any, string][] =>
  Object.entries(value ?? {}).flatMap(([name, inner]) => [
    [value, name] as [any, string],
    ...(typeof inner === 'object' ? fieldsOf(inner) : []),
  ])

/** Stand-ins for what `JSON.stringify` can't write. */
const RAW = { DEEP: `${'['.repeat(20_000)}${']'.repeat(20_000)}`, HUGE: '1e999' }
const ODD = [
  ...[null, undefined, true, -1, 0.5, 1e300, '', '\0', '\ud800', '__proto__', 'constructor'],
  ...[[], [null], [[]], {}, { toString: 1 }, [{ toString: 1 }], 'file:///%2f', '+275760-09-13'],
  ...Object.keys(RAW),
]

const withArgumentsAsText = (name: string, value: unknown) =>
  name === 'arguments' && typeof value === 'object' ? JSON.stringify(value) : value

const textOf = (records: unknown[]) =>
  records
    .map((record) => `${JSON.stringify(record, withArgumentsAsText)}\n`)
    .join('')
    .replace(/\\?"(DEEP|HUGE)\\?"/g, (_all, name: keyof typeof RAW) => RAW[name])

/** Each change gives a field an odd value, or another field's: that makes cycles of parents and ids. */
function mutated(sample: unknown[], changes: [number, number, 'odd' | 'borrow' | 'move'][]) {
  const records = structuredClone(sample)
  for (const [one, other, how] of changes) {
    const fields = fieldsOf(records)
    const [owner, name] = fields[one % fields.length]
    const texts = fields.filter(([at, key]) => typeof at[key] === 'string')
    const alike = texts.filter(([, key]) => /id$/i.test(key) === /id$/i.test(name))
    const [lender, lent] = alike[other % alike.length]
    if (how === 'move') records.splice(one % records.length, 0, records[other % records.length])
    else owner[name] = how === 'odd' ? structuredClone(ODD[other % ODD.length]) : lender[lent]
  }
  return records
}

const place = fc.noBias(fc.nat(1_000_000))

test.each(Object.entries(SAMPLES))('a mangled log of %s still imports', async (_, sample) => {
  const folder = tempFolder()
  expect(importText(folder, textOf(sample)).length).toBeGreaterThan(12)
  const change = fc.tuple(place, place, fc.constantFrom('odd', 'odd', 'borrow', 'move'))
  const changes = fc.array(change, { maxLength: 20, size: 'max' })
  await fuzz(fc.tuple(changes, fc.array(place, { maxLength: 2 })), 30, ([some, cuts]) => {
    const pieces = cutAt(Buffer.from(textOf(mutated(sample, some))), cuts)
    return bounded(() => importText(folder, Buffer.concat(pieces.toSpliced(1, 1))))
  })
})

test.each(Object.entries(SAMPLES))('no long text keeps an import of %s busy', async (_, sample) => {
  const folder = tempFolder()
  const pieces = [
    ...'\n <>"\\+-@1\t\x1b',
    ...['<ide_a>', '</ide_a>', '<command-name>', 'Exit code: ', 'Output:', '*** Add File: ', '@@'],
  ]
  const isProse = /^(content|text|message|output|input|stdout|originalFile|unified_diff|command)$/
  await fuzzLong(pieces, 2, (long) => {
    const records = structuredClone(sample)
    const fields = fieldsOf(records).filter(
      ([at, key]) => isProse.test(key) && typeof at[key] === 'string',
    )
    for (const [owner, name] of fields) owner[name] = long
    expect(importText(folder, textOf(records)).length).toBeGreaterThan(0)
  })
})

test.each<[keyof typeof SAMPLES, string, unknown]>([
  ['Claude Code', 'input', 'DEEP'],
  ['Claude Code', 'input_tokens', 'HUGE'],
  ['Claude Code', 'startLine', 'HUGE'],
  ['Claude Code', 'command', [{ toString: 1 }]],
  ['Claude Code', 'Which?', { toString: 1 }],
  ['Claude Code', 'text', stretched('', '<ide_a></ide_a>').repeat(3)],
  ['Codex', 'command', [{ toString: 1 }]],
  ['Codex', 'workdir', 'file:///%2f'],
])('a log of %s imports with an odd %s', (agent, name, value) => {
  const records = structuredClone(SAMPLES[agent])
  for (const [owner, key] of fieldsOf(records)) if (key === name) owner[key] = value
  expect(importText(tempFolder(), textOf(records)).length).toBeGreaterThan(5)
})

test('a log that pauses inside its byte order mark is still read as UTF-16', () => {
  const path = join(tempFolder({ log: Buffer.from([0xff]) }), 'log')
  const file = new RecordFile(path)
  expect(file.next()).toBeUndefined()
  appendFileSync(path, Buffer.from('\ufeff{"a":1}\n', 'utf16le').subarray(1))
  expect(file.next()).toEqual({ a: 1 })
})

test('a growing log gives the same records, wherever its writer pauses', async () => {
  const path = join(tempFolder(), 'log.jsonl')
  const text = madeOf([...'a{}"\\\n\r\0\u2028猫😀'], 6)
  const line = fc.oneof(
    { weight: 3, arbitrary: text.map((one) => JSON.stringify({ text: one })) },
    fc.constantFrom('', '{"cut', '\0\0', '[]'),
  )
  const form = fc.constantFrom<[string, string, BufferEncoding]>(
    ['', '\n', 'utf8'],
    ['\ufeff', '\r\n', 'utf8'],
    ['\ufeff', '\r\n', 'utf16le'],
  )
  await fuzz(fc.tuple(fc.array(line), form, fc.array(place)), 60, ([lines, how, cuts]) => {
    const [mark, end, encoding] = how
    const all = ['{"first":1}', ...lines]
    writeFileSync(path, '')
    const [file, records] = [new RecordFile(path), [] as unknown[]]
    for (const piece of cutAt(Buffer.from(mark + all.join(end) + end, encoding), cuts)) {
      appendFileSync(path, piece)
      for (let record; (record = file.next()) !== undefined;) if (record) records.push(record)
    }
    const whole = all.filter((one) => one.endsWith('}'))
    expect(records).toEqual(whole.map((one) => JSON.parse(one)))
    expect(file.damagedLines).toBe(all.filter(Boolean).length - whole.length)
  })
})
