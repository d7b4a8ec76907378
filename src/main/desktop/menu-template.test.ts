import { globSync, readFileSync } from 'node:fs'
import { sep } from 'node:path'
import { expect, test } from 'vitest'
import { acceleratorOf, labelOf } from '../../shared/key-names.ts'
import { COMMANDS, LOCAL_SHORTCUTS, namesIn, WINDOW_SHORTCUTS } from '../../shared/shortcuts.ts'
import { menuTemplate } from './menu-template.ts'

const IN_MENU = { ...COMMANDS, ...WINDOW_SHORTCUTS }

const page = globSync('src/renderer/**/*.{ts,tsx}')
  .filter((file) => !file.includes('.test.'))
  .map((file) => ({ file: file.replaceAll(sep, '/'), text: readFileSync(file, 'utf8') }))
const isUsed = (pattern: string) => page.some(({ text }) => new RegExp(pattern).test(text))

test.each([false, true])('the menu has each shortcut once, and runs it (Mac: %s)', (isMac) => {
  const ran: string[] = []
  const note = (name: string) => ran.push(name)
  const items = menuTemplate({ run: note, act: note }, isMac).flatMap((menu): any => menu.submenu)
  for (const name of namesIn(IN_MENU)) {
    const found = items.filter(({ id }) => id === name)
    expect(found, name).toMatchObject([{ accelerator: acceleratorOf(IN_MENU[name], isMac) }])
    found[0].click()
  }
  expect(ran).toEqual(namesIn(IN_MENU))
  const keys = Object.values(IN_MENU).map((shortcut) => acceleratorOf(shortcut, isMac))
  expect([...new Set(keys)]).toEqual(keys)
})

test('the page handles every shortcut in the table, and spells none out itself', () => {
  const unhandled = [
    ...namesIn(COMMANDS).filter((name) => !isUsed(`use(Command|Step)\\(\\s*'${name}'`)),
    ...namesIn(LOCAL_SHORTCUTS).filter((name) => !isUsed(`isKeyFor\\('${name}'`)),
  ]
  // The text field breaks a line by itself.
  expect(unhandled).toEqual(['new-line'])
  const spelled = /['"`(](Mod|Ctrl|Cmd)\+|⌘|(?<![!.\w])(\w+\.)?(ctrl|meta)Key &&/
  expect(page.filter(({ text }) => spelled.test(text)).map(({ file }) => file)).toEqual([])
})

test('the manual lists every shortcut of the menu', () => {
  const manual = readFileSync('docs/using.md', 'utf8').replaceAll('\\', '')
  const written = Object.values(IN_MENU).map(({ keys }) =>
    keys === 'Escape' ? labelOf({ keys }, false) : keys,
  )
  expect(
    written.filter((keys) => !manual.includes(` ${keys} `) && !manual.includes(` ${keys},`)),
  ).toEqual([])
})
