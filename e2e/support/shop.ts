// The project and the model's replies for the showcase.
import { join } from 'node:path'
import { builtinKit } from '../../src/main/agents/builtin/testing/kit.ts'
import { ClaudeLog } from '../../src/main/importers/testing/logs.ts'
import type { Belay } from './belay.ts'
import { liveText } from './conversation.ts'
import { commitAll, fail, gate, say, think, tool, writeFiles } from './test.ts'

export const kit = builtinKit('anthropic')

const JOINED = `export function toCsv(rows: Row[]) {
  return rows
    .map((row) => row.join(','))`

const QUOTED = `function quote(field: string) {
  if (!/[",\\n]/.test(field)) return field
  const text = field.replaceAll('"', '""')
  return \`"\${text}"\`
}

export function toCsv(rows: Row[]) {
  return rows
    .map((row) => row.map(quote).join(','))`

const TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { toCsv } from '../src/export/csv.ts'

test('quotes a field that holds a comma', () => {
  assert.equal(toCsv([['Oslo, Norway', '3']]), '"Oslo, Norway",3')
})
`

export const FILES = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  'README.md': '# Shop\n',
  'AGENTS.md': '# Shop\n\nRun the tests before you finish.\n',
  'src/dates.ts':
    "import moment from 'moment'\n\nexport const day = (at) => moment(at).format('ll')\n",
  'src/cart/price.ts': 'export const price = (cart) => cart.lines.map(() => total(cart))\n',
  'src/export/legacy.ts': 'export const toTsv = (rows) => rows.map((row) => row.join("\\t"))\n',
  'src/export/csv.ts': `import type { Row } from './row'\n\n${JOINED}\n    .join('\\n')\n}\n`,
}

export const FINDINGS = `## The cause

The cart is priced **once for each line**, in \`src/cart/price.ts:1\`.

| Lines | Time |
| --- | --- |
| 10 | 0.4 s |
| 100 | 31 s |

\`\`\`ts
// Price it once.
const sum = total(cart, 'EUR')
\`\`\`

- Price the cart once
- Cache the [tax rates](https://example.com/rates)
`

/** A second project, whose own settings run a hook, and a session that it had outside Belay. */
function writeDocsSite({ home }: Belay) {
  const folder = join(home, 'docs-site')
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: './scripts/sync.sh' }] }] }
  const content = '# Install\n\nRun it.\n'
  writeFiles(folder, { 'install.md': content, '.claude/settings.json': JSON.stringify({ hooks }) })
  const log = new ClaudeLog({ cwd: folder, at: Date.now() - 2 * 3_600_000 })
  log.user('Rewrite the install page')
  log.call('w', 'Write', {
    file_path: join(folder, 'install.md'),
    content,
  })
  log.result('w', 'File created successfully').say('The page now starts with the one command.')
  log.write(join(home, `.claude/projects/docs-site/${log.id}.jsonl`))
}

function scriptExportFix(belay: Belay) {
  const bash = (command: string) => tool('Bash', { command })
  const task = (subject: string) => tool('TaskCreate', { subject, description: subject })
  const mark = (taskId: string, status: string) => tool('TaskUpdate', { taskId, status })
  const csv = belay.path('src/export/csv.ts')
  belay.model.on(
    'Quoted commas break',
    [think('A field with a comma needs quotes.'), tool('Read', { file_path: csv })],
    bash('grep -rn toCsv src'),
    [
      say(
        "Fields are joined without quoting, so `Oslo, Norway` becomes two columns. I'll quote any field that holds a comma, a quote or a line break.",
      ),
      tool('Edit', { file_path: csv, old_string: JOINED, new_string: QUOTED }),
    ],
    bash('ls test'),
    tool('Write', { file_path: belay.path('test/export.test.ts'), content: TEST }),
    ['Quote fields', 'Add a test', 'Run the tests'].map(task),
    [mark('1', 'completed'), mark('2', 'completed'), mark('3', 'in_progress')],
    bash('npm test -- export'),
    bash('rm src/export/legacy.ts && echo "Quote every CSV field." >> AGENTS.md'),
    say('Fields are quoted now, and the old exporter is gone.'),
  )
}

export function setUpShop(belay: Belay) {
  const { model } = belay
  belay.write(FILES)
  commitAll(belay.project)
  writeDocsSite(belay)
  scriptExportFix(belay)
  const [findings, asking] = [liveText(), gate()]
  model.on(
    'Upgrade the date library',
    kit.read('src/dates.ts'),
    kit.write('src/dates.ts', "export const day = (at) => new Date(at).toLocaleDateString('en')\n"),
    say('The platform formats dates now, so the library can go.'),
  )
  model.on(
    'Why is checkout slow',
    tool('subagent', { description: 'Trace the checkout', prompt: 'Follow one order' }),
    say(findings.text),
  )
  model.on('Follow one order', kit.read('src/cart/price.ts'), say('Each line prices the cart.'))
  model.on('Look at tax too', say('Tax rates are fetched once, so they are not the cause.'))
  const options = [
    { label: 'By cursor', description: 'Stays right while orders arrive' },
    { label: 'By number', description: 'Lets people jump to a page' },
  ]
  const questions = [{ question: 'How should pages be addressed?', options }]
  model.on(
    'Paginate the orders page',
    () => asking.opened.then(() => tool('question', { questions })),
    ...kit.plan!('# Paginate orders\n\n1. Add a `cursor` to the query\n2. Show 50 orders a page'),
    () => gate().opened.then(() => say('')),
  )
  model.on('Add a coupon field', fail(401))
  return { findings, asking }
}
