import { randomBytes } from 'node:crypto'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { builtinKit } from '../agents/builtin/testing/kit.ts'
import { TestEngine } from '../testing/engine.ts'
import { say } from '../testing/scripted-model.ts'
import { canMount, smallDisk } from '../testing/small-disk.ts'

const agent = builtinKit('anthropic')
const FULL = /^The disk that holds Belay's data \(.*\) is full\. Free some space, then try again\.$/

test.runIf(canMount)('a full disk stops the agent, says so once, and loses nothing', async () => {
  let disk!: ReturnType<typeof smallDisk>
  const app = await TestEngine.start({
    choices: { mode: 'full' },
    agent: {
      ...agent,
      prepare(home, modelUrl) {
        disk = smallDisk(join(home, '..', 'data'), 12)
        return agent.prepare(home, modelUrl)
      },
    },
  })
  const data = join(app.root, 'data')
  const lastRows = async () => (await app.items()).slice(-2)
  const stopped = [
    { title: 'The disk is full, so this turn was stopped', remedies: ['retry'] },
    { type: 'turn-end', outcome: 'failed' },
  ]

  // While a reply streams.
  async function* reply() {
    yield 'Saved. '
    await app.until(async () => (await app.items('reply'))[0]?.text)
    disk.fill()
    yield 'Late. '.repeat(50_000)
    await app.idle()
  }
  app.model.on('Stream', [say(reply()), agent.command('touch unrecorded')])
  await app.turn('Stream')
  expect(await lastRows()).toMatchObject(stopped)
  expect(await app.items('reply')).toMatchObject([
    { streaming: false, text: expect.stringMatching(/^Saved\. Late/) },
  ])
  expect(app.takeProblems()).toEqual([expect.stringMatching(FULL)])

  // A message or a draft that can't be stored is refused, so the window keeps it.
  disk.fill()
  await expect(app.send('More')).rejects.toThrow(FULL)
  const draft = { text: 'Typed on. '.repeat(50_000), images: [] }
  await expect(app.call('threads.saveDraft', { draft })).rejects.toThrow(FULL)
  expect((await app.state()).queue).toEqual([])
  disk.free()
  await app.call('threads.saveDraft', { draft })

  // There is room for rows, but not for the checkpoint before the command.
  app.model.on('Build', () => {
    writeFileSync(app.path('large'), randomBytes(12_000_000))
    return agent.command('touch unsaved')
  })
  await app.turn('Build')
  expect(await lastRows()).toMatchObject(stopped)
  expect(app.takeProblems()).toEqual([expect.stringMatching(FULL)])
  rmSync(app.path('large'))

  // Another program takes the reserve as soon as it is given up, so even the end goes unrecorded.
  app.model.on('Crowd', () => {
    rmSync(join(data, 'belay.db-reserve'))
    app.engine.store.db.get('PRAGMA wal_checkpoint(TRUNCATE)')
    disk.fill()
    return agent.command('touch crowded')
  })
  await app.turn('Crowd')
  expect((await app.summary()).status).not.toBe('working')
  expect(app.takeProblems()).toEqual([expect.stringMatching(FULL)])
  disk.free()
  await app.call('projects.check')
  expect(await lastRows()).toMatchObject([{ remedies: ['retry'] }, { outcome: 'failed' }])
  expect(['unrecorded', 'unsaved', 'crowded'].filter((n) => existsSync(app.path(n)))).toEqual([])

  app.model.on('Crowd', agent.command('touch done'))
  await app.call('threads.retry', { fresh: false })
  await app.idle()
  expect((await lastRows())[1]).toMatchObject({ outcome: 'done', effect: { files: 1 } })
  expect(app.engine.store.db.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' })
})
