import { labelOf, matches, type KeyPress } from '../../shared/key-names.ts'
import { ALL_SHORTCUTS, COMMANDS, type ShortcutName } from '../../shared/shortcuts.ts'
import { inBrowser } from '../ui/device.ts'

const IS_MAC = navigator.userAgent.includes('Mac')

export const isKeyFor = (name: ShortcutName, press: KeyPress): boolean =>
  matches(press, ALL_SHORTCUTS[name], IS_MAC)

export const leavesTerminal = (press: KeyPress): boolean =>
  Object.values(COMMANDS).some((one) => one.leavesTerminal && matches(press, one, IS_MAC))

/** A browser has no menu of Belay's, and keeps some keys for itself. */
export const worksHere = (name: ShortcutName): boolean =>
  !inBrowser || !(ALL_SHORTCUTS[name].windowOnly || ALL_SHORTCUTS[name].group === 'Window')

/** A shortcut's keys, as this platform writes them. */
export const keysFor = (name: ShortcutName): string => labelOf(ALL_SHORTCUTS[name], IS_MAC)

/** The same, where there is room for the word that the key bears. */
export const spelledKeysFor = (name: ShortcutName): string =>
  IS_MAC ? keysFor(name) : keysFor(name).replace('↵', 'Enter')
