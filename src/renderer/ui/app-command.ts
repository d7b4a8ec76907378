import type { LucideIcon } from 'lucide-react'
import type { ShortcutName } from '../../shared/shortcuts.ts'

/** Something that the palette offers. A feature lists those that apply at the moment it is asked. */
export interface AppCommand {
  title: string
  icon: LucideIcon
  /** Only shown: the feature listens for it itself. */
  shortcut?: ShortcutName
  run: () => void
}
