import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { TestEngine } from '../../../testing/engine.ts'
import { lastAction, told } from '../../../testing/latest.ts'
import { tool } from '../../../testing/scripted-model.ts'
import { builtinKit } from '../testing/kit.ts'
import { begin, run, serve } from '../testing/run.ts'

test('reads pages, searches the web, and has another host judged again', async () => {
  let visits = 0
  const other = await serve((_, response) => response.end(`Visit ${++visits}`))
  const site = await serve(({ url = '' }, response) => {
    const send = (type: string, body: string | Buffer) =>
      response.writeHead(200, { 'content-type': type }).end(body)
    const location = {
      '/away': other,
      '/moved': '/page',
      '/round': '/round',
      '/file': 'file:///x',
    }[url]
    if (location) return response.writeHead(302, { location }).end()
    if (url === '/huge') return send('text/plain', 'x'.repeat(6_000_000))
    if (url === '/zip') return send('application/zip', 'PK')
    if (url === '/search?q=a%26b&format=json') {
      return send(
        'application/json',
        JSON.stringify({ results: [{ title: 'Hit', url: other, content: 'Excerpt' }] }),
      )
    }
    send(
      'text/html; charset=iso-8859-1',
      Buffer.from('<script>hidden()</script><h1>Caf\xe9</h1><p>a &amp; b', 'latin1'),
    )
  })
  const app = await TestEngine.start({
    agent: builtinKit('openai-compatible', { searxngAddress: site }),
  })
  const open = (path: string) => tool('read_url', { url: site + path })

  await begin(app, open('/away'))
  await app.allow(true)
  expect((await app.deny()).title).toContain(other)
  await app.idle()
  expect([visits, (await lastAction(app)).status]).toEqual([0, 'denied'])
  await begin(app, open('/away'))
  await app.allow()
  await app.idle()
  expect(told(app)).toContain('Visit 1')

  const results = await run(app, [
    ...['/moved', '/huge', '/zip', '/round', '/file'].map(open),
    tool('web_search', { query: 'a&b' }),
  ])
  for (const said of [
    'Café\n\na & b',
    'Only the first',
    'not text',
    'more than 10 times',
    'not an http',
    'Excerpt',
  ]) {
    expect(results).toContain(said)
  }
  expect(results).not.toContain('hidden')
  expect(results.length).toBeLessThan(20_000)
})

test('uses MCP servers of both kinds, and names one that fails', async () => {
  const url = await serve(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const server = new McpServer({ name: 'far', version: '1.0.0' })
    server.registerTool('who.am.i', {}, () => ({
      content: [{ type: 'text', text: `${request.headers['x-team']}` }],
    }))
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await server.connect(transport)
    await transport.handleRequest(request, response, await json(request))
  })
  const stdio = { type: 'stdio', enabled: true, env: { ELECTRON_RUN_AS_NODE: '1' } } as const
  const echo = join(import.meta.dirname, '../../../../../e2e/support/echo-mcp-server.mjs')
  const mcpServers = [
    { ...stdio, name: 'near', command: process.execPath, args: [echo, 'read_file'] },
    { ...stdio, name: 'broken', command: 'sh', args: ['-c', 'echo No licence >&2'] },
    { type: 'http', enabled: true, name: 'far', url, headers: { 'x-team': 'Blue team' } } as const,
  ]
  const app = await TestEngine.start({ agent: builtinKit('anthropic'), settings: { mcpServers } })
  await begin(app, ({ body }) => [
    tool('mcp__near__read_file', { answer: 'Echoed' }),
    tool(body.tools.find(({ name }: any) => name.startsWith('mcp__far__who_am_i')).name, {}),
  ])
  await app.allow()
  await app.allow()
  await app.idle()
  expect(told(app)).toMatch(/Echoed.*Blue team/s)
  expect(await app.items('notice')).toMatchObject([
    { title: 'The MCP server broken did not start', detail: expect.stringContaining('No licence') },
  ])
})
