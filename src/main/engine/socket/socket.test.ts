import { once } from 'node:events'
import { existsSync, statSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { makeRunFolder } from '../data-folder.ts'
import { Events } from '../events.ts'
import { readAddress } from './address.ts'
import { Connection } from './connection.ts'
import { SocketServer } from './server.ts'

/** A server whose every call echoes its input, and whose `slow` call waits to be let go. */
async function serve(dataFolder = tempFolder()) {
  makeRunFolder(dataFolder)
  const events = new Events()
  const slow = Promise.withResolvers<undefined>()
  const ran: unknown[] = []
  const server = new SocketServer({
    ...{ dataFolder, events },
    greet: () => ({ kind: 'window', pid: 1, version: '1', recovered: [] }),
    async dispatch(name, value) {
      ran.push(name)
      if (name === 'slow') await slow.promise
      return { ok: true, value }
    },
  })
  await server.listen()
  onTestFinished(() => server.close())
  const heard: unknown[] = []
  const open = () =>
    Connection.open(
      dataFolder,
      { events: ['problem'], onEvent: (event) => heard.push(event), onFolderWanted() {} },
      new AbortController().signal,
    )
  return { dataFolder, server, events, slow, ran, heard, open }
}

test('any text crosses whole, and only the events that were asked for', async () => {
  const { open, events, heard } = await serve()
  const connection = (await open())!
  events.emit('history.changed', { projectId: 'p' })
  events.emit('problem', { message: 'a\u2028b' })
  const text = 'é\u2028\u2029\r\n\0😀\udc80'.repeat(100_000)
  const replies = await Promise.all([connection.call('a', text), connection.call('b', 2)])
  expect(replies).toEqual([text, 2].map((value) => ({ ok: true, value })))
  expect(heard).toEqual([{ name: 'problem', payload: { message: 'a\u2028b' } }])
})

test('a closing owner answers the call in progress, and a later one is known not to have run', async () => {
  const { open, server, slow, ran } = await serve()
  const connection = (await open())!
  const running = connection.call('slow', 1)
  await connection.call('quick', 0)
  const closing = server.close()
  expect(await open()).toBeNull()
  slow.resolve(undefined)
  expect(await running).toEqual({ ok: true, value: 1 })
  expect(await connection.call('late', 2)).toBe('not-run')
  await closing
  expect(ran).toEqual(['slow', 'quick'])
})

test('a call that crosses the goodbye is not run', async () => {
  const { open, server, ran } = await serve()
  const connection = (await open())!
  const crossing = connection.call('crossing', 1)
  await server.close()
  expect([await crossing, ran]).toEqual(['not-run', []])
})

test.for([
  '{"type":"hello","key":"wrong","events":[]}\n{"type":"call","id":1,"name":"a","input":1}\n',
  '{"type":"call","id":1,"name":"a","input":1}\n',
  'not JSON\n',
])('a caller without the key gets nothing: %j', async (text) => {
  const { dataFolder, open, ran } = await serve()
  const socket = connect(readAddress(dataFolder)!.path).resume()
  socket.write(text)
  await once(socket, 'close')
  expect([socket.bytesRead, ran]).toEqual([0, []])
  expect(await open()).not.toBeNull()
})

test("a listener that can't prove that it is the owner is not used", async () => {
  const { dataFolder, open } = await serve()
  const address = JSON.stringify({ ...readAddress(dataFolder), proof: 'another' })
  writeFileSync(join(dataFolder, 'run', 'address.json'), address)
  expect(await open()).toBeNull()
})

test.for(['data', 'é'.repeat(45)])(
  'the socket is private and is cleared away: %s',
  async (name) => {
    const { dataFolder, server, open } = await serve(join(tempFolder(), name))
    const { path } = readAddress(dataFolder)!
    expect(Buffer.byteLength(path)).toBeLessThan(104)
    expect(statSync(dirname(path)).mode & 0o077).toBe(0)
    expect(await open()).not.toBeNull()
    await server.close()
    expect([existsSync(path), readAddress(dataFolder)]).toEqual([false, null])
  },
)
