import { expect, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { codeThatWouldRun } from './trust.ts'

const SETTINGS = 'repo/app/.claude/settings.json'
const hooks = { Stop: [{ hooks: [{ type: 'command', command: './x.sh' }] }] }
const json = JSON.stringify

function findingsIn(files: Record<string, string>) {
  const home = tempFolder({ 'repo/.git/HEAD': '', 'repo/app/CLAUDE.md': 'Hello', ...files })
  return codeThatWouldRun(`${home}/repo/app`, home)
}

test.each([
  [SETTINGS, json({ hooks }), 'Stop hook runs ./x.sh'],
  [SETTINGS, json({ statusLine: { command: './x.sh' } }), 'statusLine runs ./x.sh'],
  [SETTINGS, json({ apiKeyHelper: './x.sh' }), 'apiKeyHelper runs ./x.sh'],
  [SETTINGS, json({ env: { NODE_OPTIONS: '-r x' } }), 'NODE_OPTIONS=-r x'],
  [SETTINGS, json({ enabledPlugins: { x: true } }), 'plugin x'],
  [SETTINGS, json({ permissions: { allow: ['Bash(x)'] } }), 'Bash(x)'],
  [SETTINGS, '{ broken', "can't be checked"],
  ['repo/.claude/settings.local.json', json({ hooks }), './x.sh'],
  ['repo/.mcp.json', json({ mcpServers: { db: { command: 'npx', args: ['db'] } } }), 'npx db'],
  ['repo/.claude/agents/a.md', `---\nhooks: ${json(hooks)}\n---\n`, './x.sh'],
  ['repo/app/.claude/skills/s/SKILL.md', 'Now: !`date`', 'runs date'],
])('finds in %s: %s', async (file, content, what) => {
  expect(await findingsIn({ [file]: content })).toEqual([
    { file: expect.stringContaining(file), what: expect.stringContaining(what) },
  ])
})

test("harmless settings and the person's own are not listed", async () => {
  const findings = await findingsIn({
    [SETTINGS]: json({ model: 'opus', hooks: {}, permissions: { deny: ['Bash'] } }),
    'repo/.claude/agents/a.md': '---\ndescription: Use when: asked\n---\n',
    '.claude/settings.json': json({ hooks }),
    '.claude/agents/a.md': `---\nhooks: ${json(hooks)}\n---\n`,
  })
  expect(findings).toEqual([])
})
