import { closeSync, openSync, writevSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { ClaudeLog } from './testing/logs.ts'

const MB = 1_000_000
const LINE = '→ a line of output\n'
const outputOf = (bytes: number) => LINE.repeat(bytes / (Buffer.byteLength(LINE) + 1) + 1)

/** Each output is logged twice. The second turn's takes a line of 20 MB. */
function writeHugeLog(path: string) {
  const [usual, long] = [MB / 4, 10 * MB].map((bytes) =>
    Buffer.from(JSON.stringify(outputOf(bytes))),
  )
  const [log, file] = [new ClaudeLog(), openSync(path, 'w')]
  let turns = 0
  for (let bytes = 0; bytes < 600 * MB; turns++) {
    const around = log.user(`Turn ${turns}`).run(`step ${turns}`, '@').say('Ok').text.split('"@"')
    const pieces = around.flatMap((piece) => [turns === 1 ? long! : usual!, Buffer.from(piece)])
    bytes += writevSync(file, pieces.slice(1))
    log.records = []
  }
  closeSync(file)
  return turns
}

test('a 600 MB log with a 20 MB line is stored as it is read, with progress and cancel', async () => {
  const app = await TestEngine.start()
  const path = join(app.root, 'huge.jsonl')
  const turns = writeHugeLog(path)
  const shares: number[] = []
  const pastLongLine = Promise.withResolvers()
  app.engine.events.subscribe(({ name, payload }) => {
    if (name !== 'imports.changed' || payload.state !== 'reading') return
    shares.push(payload.share)
    if (payload.share > 25 / 600) pastLongLine.resolve(null)
  })

  const running = app.call('imports.run', { paths: [path], workId: 'huge' })
  await Promise.race([pastLongLine.promise, running])
  await app.call('history.cancel', { workId: 'huge' })
  const { threads, cancelled, problems } = await running
  expect({ cancelled, problems }).toEqual({ cancelled: true, problems: [] })
  expect(shares[0]).toBeGreaterThan(0)
  expect(shares.at(-1)).toBeGreaterThan(shares[0]!)

  app.threadId = threads[0].id
  const { state, share, skippedLines } = await app.call('imports.follow')
  expect({ state, skippedLines }).toEqual({ state: 'partial', skippedLines: 0 })
  expect(share).toBeLessThan(0.9)
  const { items, total } = await app.call('items.page', { from: 4, limit: 5 })
  expect(total).toBeLessThan(turns * 4 * 0.9)
  expect(items).toMatchObject([
    { text: 'Turn 1' },
    { object: 'step 1', status: 'done' },
    { text: 'Ok' },
    { outcome: 'done' },
    { text: 'Turn 2' },
  ])
  expect(app.engine.store.chunks.whole(items[1].id) === outputOf(10 * MB)).toBe(true)
})
