import type { Shortcut } from './shortcuts.ts'

type Keys = Pick<Shortcut, 'keys' | 'macKeys'>

export interface KeyPress {
  key: string
  code: string
  ctrlKey: boolean
  metaKey: boolean
  shiftKey: boolean
  altKey: boolean
}

const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Cmd']
const NAMES: Record<string, string> = { Escape: 'Esc', ArrowUp: '↑', ArrowDown: '↓', Enter: '↵' }
const MAC_NAMES: Record<string, string> = { Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Cmd: '⌘', Tab: '⇥' }
const PLACES: Record<string, string> = { ',': 'Comma', '/': 'Slash' }
/** What a Cyrillic, Arabic or Thai key types: letters or vowel marks. */
const OTHER_SCRIPT = /^(?!\p{Script=Latin})[\p{Letter}\p{Mark}]+$/u

/** The modifiers in the platform's order, and then the key. */
function partsOf({ keys, macKeys }: Keys, isMac: boolean): string[] {
  const parts = (isMac ? (macKeys ?? keys) : keys).replace('Mod', isMac ? 'Cmd' : 'Ctrl').split('+')
  return [...MODIFIERS.filter((modifier) => parts.includes(modifier)), ...parts.slice(-1)]
}

function isKey({ key, code }: KeyPress, wanted: string): boolean {
  // By its place, since on many keyboards the backtick is a dead key.
  if (wanted === '`') return code === 'Backquote'
  // Such a layout has no Latin letters, and often no comma or slash, but has their places.
  if (OTHER_SCRIPT.test(key)) return code === (PLACES[wanted] ?? `Key${wanted}`)
  return key.toLowerCase() === wanted.toLowerCase()
}

export function matches(press: KeyPress, shortcut: Keys, isMac: boolean): boolean {
  const parts = partsOf(shortcut, isMac)
  const key = parts.at(-1) ?? ''
  return (
    press.ctrlKey === parts.includes('Ctrl') &&
    press.metaKey === parts.includes('Cmd') &&
    press.altKey === parts.includes('Alt') &&
    // Many layouts need Shift to type a slash.
    (key === '/' || press.shiftKey === parts.includes('Shift')) &&
    isKey(press, key)
  )
}

/** As the platform writes them: "Ctrl+Shift+Z", or "⇧⌘Z". */
export const labelOf = (shortcut: Keys, isMac: boolean): string =>
  partsOf(shortcut, isMac)
    .map((part) => (isMac ? MAC_NAMES[part] : undefined) ?? NAMES[part] ?? part)
    .join(isMac ? '' : '+')

/** As Electron's menus take them. */
export const acceleratorOf = (shortcut: Keys, isMac: boolean): string =>
  partsOf(shortcut, isMac).join('+')
