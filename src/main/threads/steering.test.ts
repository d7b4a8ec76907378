import { expect, test, vi } from 'vitest'
import { builtinKit } from '../agents/builtin/testing/kit.ts'
import * as histories from '../history/index.ts'
import { TestEngine } from '../testing/engine.ts'
import { bytesOf } from '../testing/repository.ts'
import { gate, say } from '../testing/scripted-model.ts'

const kit = builtinKit('anthropic')

test("a steering message's checkpoint comes before its work, in one turn that reverts whole", async () => {
  const created = vi.spyOn(histories, 'createHistory')
  const app = await TestEngine.start({ agent: kit, choices: { mode: 'full' } })
  const history = created.mock.results[0]!.value
  const [reply, dump] = [gate(), gate()]
  app.model.on('Begin', kit.write('early', '1'), () => reply.opened.then(() => say('So far.')))
  app.model.on('And also', kit.write('late', '2'))
  await app.send('Begin')
  await app.until(() => app.model.requests.length === 2)

  const { databases } = history.services
  const saveAll = databases.saveAll.bind(databases)
  vi.spyOn(databases, 'saveAll').mockImplementationOnce((...given) =>
    dump.opened.then(() => saveAll(...given)),
  )
  const begun = vi.spyOn(history, 'beforeAction')
  await app.send('And also')
  await app.call('queue.sendNow', { messageId: (await app.state()).queue[0].id })
  reply.open()
  await app.until(async () => (await app.items('action'))[1]?.allowedBy)
  const begunDuringDump = begun.mock.calls.length
  dump.open()
  await app.idle()
  expect([begunDuringDump, begun.mock.calls.length]).toEqual([0, 1])

  const paths = ({ files }: any) => files.map(({ path }: any) => path)
  const [, steered] = await app.items('user')
  expect(paths(await app.call('restore.preview', { target: { itemId: steered.id } }))).toEqual([
    'late',
  ])
  expect(await app.call('repository.turns')).toMatchObject([{ prompt: 'Begin' }])
  const changes = await app.call('repository.changes', { scope: { type: 'turn', turnId: null } })
  expect(paths(changes[0])).toEqual(['early', 'late'])
  const [end] = await app.items('turn-end')
  await app.call('edits.setReverted', { target: { itemId: end.id }, reverted: true })
  expect(bytesOf(app.folder)).toEqual({})
})

test('a message does not steer a run that nobody is watching', async () => {
  const app = await TestEngine.start({ agent: kit })
  app.model.on('Nightly', () => gate().opened.then(() => say('Never.')))
  const choices = { mode: 'full', planning: false, model: null }
  app.threadId = (
    await app.call('runs.start', { agentId: 'builtin', choices, text: 'Nightly' })
  ).threadId
  await app.until(() => app.model.requests.length === 1)
  await app.send('Mine')
  await app.call('queue.sendNow', { messageId: (await app.state()).queue[0].id })
  expect(await app.items('user')).toMatchObject([{ text: 'Nightly' }])
  expect((await app.state()).queue).toMatchObject([{ text: 'Mine' }])
})

test('a steering message is in the queue or has its row, and never neither', async () => {
  const app = await TestEngine.start({ agent: kit })
  app.model.on('Begin', () => gate().opened.then(() => say('Never.')))
  await app.send('Begin')
  await app.until(() => app.model.requests.length === 1)
  await app.send('And also')
  // What a kill would leave, if it came just before the row was written.
  vi.spyOn(app.engine.store.items, 'save').mockImplementationOnce(() => {
    throw new Error('Cut off.')
  })
  const [{ id: messageId }] = (await app.state()).queue
  await expect(app.call('queue.sendNow', { messageId })).rejects.toThrow('Cut off.')
  expect(app.engine.store.threads.memory(app.threadId).queue).toMatchObject([{ text: 'And also' }])
})
