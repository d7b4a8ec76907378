import { Menu, type MenuItem, type WebContents } from 'electron'
import type { Input } from '../../shared/contract/index.ts'
import { matches } from '../../shared/key-names.ts'
import { COMMANDS, namesIn } from '../../shared/shortcuts.ts'
import { menuTemplate, type MenuActions } from './menu-template.ts'

type MenuState = Input<'desktop.menuState'>

const IS_MAC = process.platform === 'darwin'
const NO_PAGE: MenuState = { commands: [], typing: false, selected: false }

/** Disables what does not apply. Undo and redo mean the text while there is typing, as their keys do. */
export function showInMenu({ commands, typing, selected }: MenuState): void {
  const change = (id: string, state: Partial<Pick<MenuItem, 'enabled' | 'visible'>>): void => {
    Object.assign(Menu.getApplicationMenu()?.getMenuItemById(id) ?? {}, state)
  }
  for (const name of namesIn(COMMANDS)) change(name, { enabled: commands.includes(name) })
  for (const name of ['undo', 'redo']) {
    change(name, { visible: !typing })
    change(`${name}-typing`, { visible: typing })
  }
  // A Mac sees to these itself, and its own dialogs need them.
  if (IS_MAC) return
  change('cut', { enabled: typing && selected })
  change('copy', { enabled: selected })
  change('paste', { enabled: typing })
}

/**
 * On a Mac a menu takes every key that it shows, even one that the page let pass on purpose.
 * Undo and redo must reach it, though: that is how a text field gets them.
 */
function leaveKeysToPage(page: WebContents): void {
  const names = namesIn(COMMANDS).filter((name) => name !== 'undo' && name !== 'redo')
  page.on('before-input-event', (_event, { key, code, control, meta, shift, alt }) => {
    const press = { key, code, ctrlKey: control, metaKey: meta, shiftKey: shift, altKey: alt }
    page.setIgnoreMenuShortcuts(names.some((name) => matches(press, COMMANDS[name], IS_MAC)))
  })
}

export function setApplicationMenu(page: WebContents, actions: MenuActions): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(actions, IS_MAC)))
  page.on('did-navigate', () => showInMenu(NO_PAGE))
  if (IS_MAC) leaveKeysToPage(page)
}
