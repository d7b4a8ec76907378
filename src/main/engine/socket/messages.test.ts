import { PassThrough } from 'node:stream'
import { finished } from 'node:stream/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cutAt, fuzz } from '../../testing/fuzz.ts'
import { readMessages } from './messages.ts'

test('messages arrive whole however they are cut, and none is taken after a bad one', async () => {
  const values = fc.array(fc.json({ maxDepth: 2, stringUnit: 'binary' }), { maxLength: 4 })
  const inputs = fc.tuple(values, fc.boolean(), fc.array(fc.nat(), { size: 'medium' }))
  await fuzz(inputs, 60, async ([sent, isDamaged, cuts]) => {
    const lines = isDamaged ? [...sent, '{"cut', '"late"'] : sent
    const [socket, taken] = [new PassThrough(), [] as unknown[]]
    readMessages(socket as any, (message) => taken.push(message))
    const ended = finished(socket).then(() => 'ended', String)
    const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''))
    for (const chunk of cutAt(bytes, cuts)) socket.write(chunk)
    socket.end()
    expect(await ended).toMatch(isDamaged ? 'could not be understood' : 'ended')
    expect(taken).toEqual(sent.map((line) => JSON.parse(line)))
  })
})
