import type { ServerResponse } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { TestEngine } from '../../../testing/engine.ts'
import { lastNotice } from '../../../testing/latest.ts'
import { PIXEL } from '../../../testing/pixel.ts'
import { fail, say } from '../../../testing/scripted-model.ts'
import { chatCompletions } from '../../../testing/wires/chat-completions.ts'
import { builtinKit } from '../testing/kit.ts'
import { begin, run, serve } from '../testing/run.ts'

test('retries what may pass, and says what to do about the rest', async () => {
  const app = await TestEngine.start({ agent: builtinKit('anthropic') })
  const now = { 'retry-after': '0' }
  const replies = [fail(529, now), fail(500, now), say('Through.')]
  await run(app, () => replies.shift()!)
  expect(await app.items('reply')).toMatchObject([{ text: 'Through.' }])

  await begin(app, fail(429, { 'retry-after': '100' }))
  const retrying = await app.until(async () => (await app.state()).turn.retrying)
  expect(retrying).toMatchObject({ cause: 'Rate-limited', attempt: 1, maxAttempts: 6 })
  await app.call('threads.stop')
  expect((await app.items()).at(-1)).toMatchObject({ outcome: 'stopped' })

  const before = app.model.requests.length
  await run(app, fail(503, now))
  expect(app.model.requests.length - before).toBe(7)
  expect((await lastNotice(app)).title).toContain('is unavailable')

  const elsewhere = { reached: false }
  const location = await serve((_, response) => response.end(String((elsewhere.reached = true))))
  await run(app, fail(307, { location }))
  expect([elsewhere.reached, (await lastNotice(app)).remedies]).toEqual([
    false,
    ['settings', 'retry'],
  ])

  app.model.on('Say it once', fail(401))
  await app.turn('Say it once')
  expect(await lastNotice(app)).toMatchObject({
    title: expect.stringContaining('refused the API key'),
    remedies: ['settings', 'retry'],
  })
  app.model.on('Say it once', say('Once.'))
  await app.call('threads.retry', { fresh: false })
  await app.idle()
  expect(app.model.requests.at(-1)!.text.match(/Say it once/g)).toHaveLength(1)

  const { builtin } = (await app.call('workspace.load')).settings
  await app.call('settings.update', { patch: { builtin: { ...builtin, address: location } } })
  await run(app)
  expect([elsewhere.reached, (await lastNotice(app)).title]).toEqual([
    false,
    'The built-in agent has no API key',
  ])
  await app.call('settings.update', { patch: { builtin } })

  app.model.close()
  await run(app)
  expect(await lastNotice(app)).toMatchObject({
    title: expect.stringContaining("can't be reached"),
    detail: expect.stringContaining('ECONNREFUSED'),
  })
})

test("gets past a local server's limits: no images, a small context, a cut answer", async () => {
  const refuse = (response: ServerResponse, message: string) =>
    response
      .writeHead(400, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { message } }))
  let cut = false
  const address = await serve(async (request, response) => {
    const body = await text(request)
    if (request.method === 'GET') return response.writeHead(404).end()
    const { tools } = JSON.parse(body)
    if (body.includes('image_url'))
      return refuse(response, 'This model does not support image input')
    if (tools && body.includes('Too much') && !body.includes('The gist')) {
      return refuse(response, 'The request exceeds the available context size')
    }
    if (body.includes('Cut it') && !cut) {
      cut = true
      const half = JSON.stringify({ choices: [{ delta: { content: 'Hal' } }] })
      return response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .end(`data: ${half}\n\n`)
    }
    await chatCompletions.reply(response, JSON.parse(body), [say(tools ? 'Whole.' : 'The gist')])
  })
  const app = await TestEngine.start({ agent: builtinKit('openai-compatible', { address }) })
  const image = await app.call('images.add', { mediaType: 'image/png', base64: PIXEL })
  await app.call('threads.send', { message: { text: 'See this', images: [image] } })
  await app.idle()
  expect((await lastNotice(app)).title).toContain('refused an image')
  await app.turn('Too much')
  expect((await lastNotice(app)).title).toContain('compacted')
  await app.turn('Cut it')
  expect((await app.items('reply')).map(({ text }) => text)).toEqual([
    'Whole.',
    'Whole.',
    'Hal',
    'Whole.',
  ])

  const { builtin } = (await app.call('workspace.load')).settings
  await app.call('settings.update', { patch: { builtin: { ...builtin, model: '' } } })
  await app.turn('With no model')
  expect((await lastNotice(app)).advice).toContain('Name a model in Settings')
})
