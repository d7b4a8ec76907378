import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { builtinKit } from '../../agents/builtin/testing/kit.ts'
import { agentStateFolder } from '../../engine/agent-state.ts'
import { TestEngine } from '../../testing/engine.ts'
import { PIXEL } from '../../testing/pixel.ts'
import { writeFiles } from '../../testing/repository.ts'
import { fail, say, tool } from '../../testing/scripted-model.ts'
import { SUMMARY_LENGTH } from './summary.ts'

test("a fork resumes the agent's session from its point, and outlives the original", async () => {
  const app = await TestEngine.start({ choices: { mode: 'full' } })
  const { model } = app
  const subagent = { description: 'Look', prompt: 'Look around', run_in_background: false }
  model.on(
    'First wish',
    [say('Starting now.'), tool('Bash', { command: 'echo printed; echo x > made' })],
    tool('Agent', subagent),
    say('First granted.'),
  )
  model.on('Look around', say('Saw it all.'))
  model.on('Second wish', say('Second granted.'))
  const images = [await app.call('images.add', { mediaType: 'image/png', base64: PIXEL })]
  for (const text of ['First wish', 'Second wish']) {
    await app.call('threads.send', { message: { text, images } })
    await app.idle()
  }
  const stateOf = (id: string) => agentStateFolder(app.engine.dataFolder, id)
  writeFiles(stateOf(app.threadId), { own: 'state' })
  const original = await app.items()
  const forkAt = (text: string) =>
    app.call('threads.fork', { itemId: original.find((item) => item.text === text).id })
  const before = await forkAt('Second wish')
  const after = await forkAt('First granted.')
  const midway = await forkAt('Starting now.')
  const atEnd = await forkAt('Second granted.')
  const atStart = await forkAt('First wish')
  const memoryOf = ({ id }: any) => app.engine.store.threads.memory(id)
  expect([before, after, midway, atEnd, atStart].map((fork) => memoryOf(fork).forking)).toEqual([
    true,
    true,
    false,
    true,
    false,
  ])
  expect(memoryOf(after).resume).toEqual(memoryOf(before).resume)
  expect(memoryOf(atEnd).resume).toEqual(memoryOf({ id: app.threadId }).resume)
  expect([before.title, after.title]).toEqual(['First wish (fork)', 'First wish (fork 2)'])
  await app.call('threads.delete')
  await app.restart()

  app.threadId = before.id
  const copied = await app.items()
  const turn = original.slice(
    0,
    original.findIndex(({ text }) => text === 'Second wish'),
  )
  expect(copied.map(({ type }) => type)).toEqual([...turn.map(({ type }) => type), 'notice'])
  expect(copied[0].checkpoint).toMatchObject({ copied: true })
  expect(copied.slice(-2)).toMatchObject([
    { type: 'turn-end', effect: null },
    { title: 'Forked from “First wish”', detail: null },
  ])
  const [command, subtask] = await app.items('action')
  expect(await app.output(command.id)).toMatch('printed')
  expect(await app.call('actions.detail', { actionId: command.id })).toMatchObject({
    action: { checkpoint: null },
    body: { type: 'terminal' },
    turnMs: turn.at(-1).durationMs,
  })
  expect(await app.items('reply', subtask.id)).toMatchObject([{ text: 'Saw it all.' }])
  const { draft } = await app.call('threads.open')
  expect(draft.text).toBe('Second wish')
  for (const { id: imageId } of [draft.images[0], copied[0].images[0]]) {
    expect((await app.call('images.read', { imageId })).dataUrl).toContain(PIXEL)
  }
  for (const { id } of [before, midway]) expect(existsSync(join(stateOf(id), 'own'))).toBe(true)

  await app.turn('Third wish')
  expect(model.requests.at(-1)!.text).toMatch(/First granted\.[^]*they are as they are now/)
  expect(model.requests.at(-1)!.text).not.toMatch(/Second|<summary>/)

  app.threadId = midway.id
  await app.turn('Fourth wish')
  expect(model.requests.at(-1)!.text).toMatch(/<summary>[^]*First wish[^]*Agent: Starting now\./)
  expect(model.requests.at(-1)!.text).not.toMatch(/First granted|echo printed/)
})

test('another agent gets a summary, even when the first can no longer answer', async () => {
  const app = await TestEngine.start({ agent: builtinKit('anthropic') })
  await app.call('threads.setAgent', { agentId: 'claude' })
  await app.call('threads.choose', { patch: { mode: 'full', model: 'sonnet' } })
  const { model } = app
  model.on(
    'Fix the export',
    tool('Write', { file_path: app.path('csv.ts'), content: 'x' }),
    tool('Bash', { command: 'echo 2 tests failed | tee report; exit 1' }),
    say('Quoting is next.'),
  )
  model.on('Now quote', fail(400))
  await app.turn('Fix the export')
  const { items } = app.engine.store
  const from = items.count(app.threadId, null)
  for (let index = 0; index < 100; index++) {
    items.save(app.threadId, {
      ...{ id: `filler-${index}`, position: from + index, parentId: null, turnId: null, at: 0 },
      ...{ type: 'reply', text: `Filler ${index} `.repeat(300), streaming: false, pinned: false },
    })
  }
  await app.turn('Now quote the commas')
  const asked = model.requests.length

  await expect(app.call('threads.continueWith', { agentId: 'nobody' })).rejects.toThrow('no agent')
  const other = await app.call('threads.continueWith', { agentId: 'builtin' })
  expect(other).toMatchObject({ agentId: 'builtin', projectId: app.projectId, empty: false })
  expect(app.engine.store.threads.memory(other.id).choices).toMatchObject({
    mode: 'full',
    model: null,
  })
  app.threadId = (await app.call('threads.continueWith', { agentId: 'claude' })).id
  expect(model.requests).toHaveLength(asked)
  const [{ title, detail }] = await app.items()
  expect(title).toBe('Continued from “Fix the export”, with Claude Code')
  expect(detail.length).toBeGreaterThan(SUMMARY_LENGTH - 600)
  expect(detail.length).toBeLessThanOrEqual(SUMMARY_LENGTH)
  expect(detail).toMatch(
    /User: Fix the export[^]*- csv\.ts\n- report\n[^]*exit 1: failed, exit code 1.*2 tests failed/,
  )
  expect(detail).toMatch(/left out[^]*Filler 99[^]*User: Now quote the commas[^]*The turn failed/)
  expect(detail).not.toMatch('Filler 0 ')

  model.on('Carry on', say('On it.'))
  for (const threadId of [app.threadId, other.id]) {
    const next = model.requests.length
    app.threadId = threadId
    await app.turn('Carry on')
    expect(model.requests[next]!.text).toContain(detail)
  }
})
