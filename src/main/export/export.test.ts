import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { visit } from 'unist-util-visit'
import { expect, onTestFinished, test } from 'vitest'
import { addThread, asked, did, edited, ran, said } from '../search/testing/stored.ts'
import { openStore } from '../store/index.ts'
import { tempFolder } from '../testing/temp.ts'
import { exportThread, fileNameFor, type FormatName } from './index.ts'

const HOSTILE = '</pre></details><script>alert(1)</script><img src=x onerror="alert(2)">'

function stored(rows: object[], title = 'A thread') {
  const [data, folder] = [tempFolder(), tempFolder()]
  const store = openStore(join(data, 'belay.db'))
  onTestFinished(() => store.db.close())
  const { threadId } = addThread(store, store.projects.ensure(data).id, title, rows)
  const save = async (format: FormatName, path = join(folder, 'out')) => {
    const { cuts } = await exportThread(store, threadId, format, path)
    return { cuts, text: readFileSync(path, 'utf8') }
  }
  return { store, folder, save }
}

test('keeps code and output inside their fences in Markdown, and states a cut', async () => {
  const breakout = '```\n# Escaped\n`````\r# Escaped\n~~~'
  const { cuts, text } = await stored([
    asked(`# Escaped\n1. ${HOSTILE}\nEscaped\n===`),
    ran('echo `a` ``b``', 'a\rdrawn \x1b[1mlast\x1b[0m\n```\n# Escaped'),
    did('code', 'x', { body: { type: 'code', code: breakout, language: 'js\n# Escaped' } }),
    said('Left open:\n```js\nlet a'),
    said('<!-- never closed'),
    said(`${HOSTILE}\n\n**\`<b>\`** https://a.example/<i> ![e](https://a.example/e.png)`),
    said('`a\n<script>`'),
    { type: 'reasoning', text: '\t<script>' },
    did('subtask', 'Look', { children: [said('~~~\nopen'), edited('a.ts', `+${breakout}`)] }),
    ran('yes', `first${'y'.repeat(300_000)}last`),
    ...Array.from({ length: 450 }, (_, at) => said(`Reply ${at}`)),
    said('Abandoned', { rewound: 'branch' }),
    asked('The end'),
  ]).save('markdown')
  const nodes: any[] = []
  visit(fromMarkdown(text), (node) => void nodes.push(node))
  const of = (type: string) => nodes.filter((node) => node.type === type)
  expect(of('heading').map(({ children }) => children[0].value.slice(0, 3))).toEqual([
    'A t',
    'You',
    'You',
  ])
  expect(of('code').map(({ value }) => value.slice(0, 40))).toEqual([
    'echo `a` ``b``',
    'drawn last\n```\n# Escaped',
    breakout,
    'let a',
    '`a\n<script>`',
    '\t<script>',
    'open',
    `+${breakout.replace('\r', '\n')}`,
    'yes',
    `first${'y'.repeat(35)}`,
    'y'.repeat(40),
  ])
  expect(of('inlineCode').slice(0, 3)).toMatchObject([
    { value: 'echo `a` ``b``' },
    {},
    { value: '<b>' },
  ])
  expect([...of('html'), ...of('image')]).toEqual([])
  expect(of('text').map(({ value }) => value)).toContain(HOSTILE)
  expect(text.match(/^Reply \d+$/gm)).toHaveLength(450)
  expect(text).toMatch(/was rewound[^]*Abandoned\s+_The rewound part ends here/)
  expect(cuts).toBe(1)
  expect(text).toMatch(/100,009 characters are left out here[^]*ylast\n[^]*cut in 1 place/)
})

test('lets no text become a tag, a script or a remote load in HTML', async () => {
  const links =
    '[a](javascript:alert(1)) [b](file:///etc/passwd) [c](//example.com) [d](https://example.com/"x) ![e](https://example.com/e.png)'
  const image = (dataUrl: string) =>
    did('read', HOSTILE, { body: { type: 'image', path: HOSTILE, dataUrl } })
  const { text } = await stored(
    [
      asked(HOSTILE),
      said(`${HOSTILE}\n\n${links}\n\n\`\`\`"><script>\n${HOSTILE}`),
      said(`${'>'.repeat(20_000)} deep`),
      ran(HOSTILE, HOSTILE, { verb: HOSTILE, summary: HOSTILE }),
      edited(HOSTILE, `+${HOSTILE}`),
      { type: 'todos', todos: [{ text: HOSTILE, status: 'done' }] },
      {
        type: 'notice',
        level: 'error',
        title: HOSTILE,
        advice: HOSTILE,
        detail: HOSTILE,
        remedies: [],
      },
      image('data:image/png;base64,AAAA'),
      image('data:image/svg+xml;base64,AAAA'),
      image('data:image/png;base64,"onerror="alert(3)'),
    ],
    `</title>${HOSTILE}`,
  ).save('html')
  expect(text).not.toMatch(/<script|<[^>]*\bon\w+="|<blockquote/)
  expect(text.match(/(?<=<[^>]*\b(href|src)=")[^"]*/g)).toEqual([
    'https://example.com/%22x',
    'https://example.com/e.png',
    'data:image/png;base64,AAAA',
  ])
  expect(text.match(/<img/g)).toHaveLength(1)
  expect(text.match(/<\/details>/g)).toHaveLength(text.match(/<details/g)!.length)
  expect(text.match(/An image is left out/g)).toHaveLength(2)
})

test('replaces a file only with a whole export, and names the cause of a failure', async () => {
  const { store, folder, save } = stored([said('Hello'), ran('ls')])
  const [file, link] = [join(folder, 'private.md'), join(folder, 'link.md')]
  writeFileSync(file, 'earlier')
  chmodSync(file, 0o600)
  symlinkSync(file, link)
  const { text } = await save('markdown', link)
  expect(text).toContain('Hello')
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o600])

  await expect(save('html', folder)).rejects.toThrow('it is not a file')
  await expect(save('html', join(folder, 'no', 'a.html'))).rejects.toThrow(
    'its folder does not exist',
  )
  store.db.run('DELETE FROM action_details')
  await expect(save('markdown', file)).rejects.toThrow('no longer exists')
  expect(readFileSync(file, 'utf8')).toBe(text)
  expect(readdirSync(folder).sort()).toEqual(['link.md', 'private.md'])
  expect([fileNameFor('../a/b: c?\n', 'html'), fileNameFor('..', 'markdown')]).toEqual([
    'a b c.html',
    'Thread.md',
  ])
})

test('does not say that a denied command ran', async () => {
  const rows = ['denied', 'done'].map((status) => ran('ls', '', { verb: 'Ran', status }))
  const { text } = await stored(rows).save('markdown')
  expect(text.match(/Did not run|Ran/g)).toEqual(['Did not run', 'Ran'])
})
