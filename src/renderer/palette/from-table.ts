import type { LucideIcon } from 'lucide-react'
import { COMMANDS, type CommandName } from '../../shared/shortcuts.ts'
import { commandApplies, runCommand } from '../shortcuts/registry.ts'
import type { Entry } from './types.ts'

/** The row for a command that has keys and a menu item too, if it applies. */
export const fromTable = (name: CommandName, icon: LucideIcon, more?: Partial<Entry>): Entry[] =>
  commandApplies(name)
    ? [{ title: COMMANDS[name].title, icon, shortcut: name, run: () => runCommand(name), ...more }]
    : []
