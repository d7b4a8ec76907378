import { expect, test } from 'vitest'
import { labelOf, matches } from './key-names.ts'
import { ALL_SHORTCUTS, type ShortcutName } from './shortcuts.ts'

const press = (key: string, code: string, held: string) => ({
  ...{ key, code, ctrlKey: held.includes('ctrl'), metaKey: held.includes('meta') },
  ...{ shiftKey: held.includes('shift'), altKey: held.includes('alt') },
})

test.each<[ShortcutName, string, string]>([
  ['redo', 'Ctrl+Shift+Z', '⇧⌘Z'],
  ['previous-thread', 'Ctrl+Shift+Tab', '⌃⇧⇥'],
  ['terminal', 'Ctrl+`', '⌃`'],
  ['full-screen', 'F11', '⌃⌘F'],
  ['stop', 'Esc', 'Esc'],
])('%s is written as each platform writes it', (name, usual, mac) => {
  expect([false, true].map((isMac) => labelOf(ALL_SHORTCUTS[name], isMac))).toEqual([usual, mac])
})

test.each<[string, ShortcutName, ReturnType<typeof press>, boolean, boolean]>([
  ['Ctrl', 'search', press('k', 'KeyK', 'ctrl'), true, false],
  ['Cmd', 'search', press('k', 'KeyK', 'meta'), false, true],
  ['Caps Lock', 'search', press('K', 'KeyK', 'ctrl'), true, false],
  ['AltGr', 'search', press('k', 'KeyK', 'ctrl alt'), false, false],
  ['one key too many', 'undo', press('Z', 'KeyZ', 'ctrl shift'), false, false],
  ['Russian', 'search', press('л', 'KeyK', 'ctrl'), true, false],
  ['a Russian comma', 'settings', press('б', 'Comma', 'ctrl'), true, false],
  ['a Thai vowel mark', 'new-thread', press('\u0e37', 'KeyN', 'ctrl'), true, false],
  ['two Arabic letters', 'sidebar', press('لا', 'KeyB', 'ctrl'), true, false],
  ['an Arabic slash', 'shortcuts', press('ظ', 'Slash', 'ctrl'), true, false],
  ['a Turkish letter', 'settings', press('ö', 'Comma', 'ctrl'), false, false],
  ['Dvorak', 'search', press('t', 'KeyK', 'ctrl'), false, false],
  ['a German slash', 'shortcuts', press('/', 'Digit7', 'ctrl shift'), true, false],
  ['a dead backtick', 'terminal', press('Dead', 'Backquote', 'ctrl'), true, true],
])('a key press is judged rightly: %s', (_, name, pressed, usual, mac) => {
  const verdicts = [false, true].map((isMac) => matches(pressed, ALL_SHORTCUTS[name], isMac))
  expect(verdicts).toEqual([usual, mac])
})
