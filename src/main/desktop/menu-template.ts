import type { MenuItemConstructorOptions as Item } from 'electron'
import type { Input } from '../../shared/contract/index.ts'
import { acceleratorOf } from '../../shared/key-names.ts'
import { COMMANDS, WINDOW_SHORTCUTS, type CommandName } from '../../shared/shortcuts.ts'

export interface MenuActions {
  run: (command: CommandName) => void
  act: (action: Input<'desktop.window'>['action']) => void
}

const SEPARATOR: Item = { type: 'separator' }
const SMALL_WORDS = ['a', 'and', 'for', 'in', 'or', 'the', 'to']

const titleCase = (title: string): string =>
  title.replace(/\b[a-z]+/g, (word) =>
    SMALL_WORDS.includes(word) ? word : word.charAt(0).toUpperCase() + word.slice(1),
  )

/** An item's id is its name in the table of shortcuts. */
export function menuTemplate({ run, act }: MenuActions, isMac: boolean): Item[] {
  const command = (id: CommandName): Item => ({
    id,
    label: titleCase(COMMANDS[id].title),
    accelerator: acceleratorOf(COMMANDS[id], isMac),
    // The page handles the key, since it knows what has the focus.
    registerAccelerator: false,
    acceleratorWorksWhenHidden: false,
    enabled: false,
    click: () => run(id),
  })
  const action = (id: keyof typeof WINDOW_SHORTCUTS): Item => ({
    id,
    label: titleCase(WINDOW_SHORTCUTS[id].title),
    accelerator: acceleratorOf(WINDOW_SHORTCUTS[id], isMac),
    click: () => act(id),
  })
  const text = (role: 'undo' | 'redo'): Item => ({
    id: `${role}-typing`,
    role,
    accelerator: acceleratorOf(COMMANDS[role], isMac),
    registerAccelerator: false,
    visible: false,
  })
  const section = (...names: CommandName[]): Item[] => [...names.map(command), SEPARATOR]
  const about: Item = { id: 'about', label: 'About Belay', click: () => act('about') }
  const appMenu: Item[] = [
    ...[about, SEPARATOR, ...section('settings')],
    { role: 'services' },
    SEPARATOR,
    ...(['hide', 'hideOthers', 'unhide'] as const).map((role) => ({ role })),
    ...[SEPARATOR, action('quit')],
  ]
  const file = isMac ? [action('close')] : [...section('settings'), action('close'), action('quit')]
  const edit: Item[] = [
    ...[text('undo'), text('redo'), ...section('undo', 'redo')],
    ...(['cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({ id: role, role })),
    ...[SEPARATOR, command('find')],
  ]
  const view: Item[] = [
    ...section('search'),
    ...section('sidebar', 'inspector', 'terminal'),
    ...section('message-box', 'next-pane', 'previous-pane'),
    ...(['zoom-in', 'zoom-out', 'reset-zoom', 'full-screen'] as const).map(action),
    // Many layouts have a plus key, and need Shift for the equals sign.
    { ...action('zoom-in'), id: 'zoom-plus', accelerator: 'CmdOrCtrl+Plus', visible: false },
    ...[SEPARATOR, action('reload'), action('developer-tools')],
  ]
  const thread = [
    ...section('next-thread', 'previous-thread', 'next-waiting'),
    ...[command('allow'), command('stop')],
  ]
  const help: Item[] = [
    command('shortcuts'),
    { id: 'open-logs', label: 'Open the Log Folder', click: () => act('open-logs') },
    ...(isMac ? [] : [SEPARATOR, about]),
  ]
  const macWindow: Item[] = [{ role: 'zoom' }, SEPARATOR, { role: 'front' }]
  return [
    ...(isMac ? [{ label: 'Belay', submenu: appMenu }] : []),
    { label: '&File', submenu: [...section('new-thread', 'open-folder'), ...file] },
    { label: '&Edit', submenu: edit },
    { label: '&View', submenu: view },
    { label: '&Thread', submenu: thread },
    {
      label: '&Window',
      role: 'window',
      submenu: [action('minimize'), ...(isMac ? macWindow : [])],
    },
    { label: '&Help', role: 'help', submenu: help },
  ]
}
