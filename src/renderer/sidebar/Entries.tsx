import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import type { CommandName } from '../../shared/shortcuts.ts'
import { keysFor, worksHere } from '../shortcuts/keys.ts'
import { runCommand } from '../shortcuts/registry.ts'
import { showView, useNavigation, type View } from '../workspace/navigation.ts'
import styles from './Sidebar.module.css'

interface EntryProps extends ComponentProps<'button'> {
  icon: LucideIcon
  label: string
}

function Entry({ icon: Icon, label, children, ...button }: EntryProps): ReactElement {
  return (
    <button type="button" data-row className={styles.entry} {...button}>
      <Icon aria-hidden />
      <span className={`truncate ${styles.grow}`}>{label}</span>
      {children}
    </button>
  )
}

export function CommandEntry({
  command,
  ...entry
}: EntryProps & { command: CommandName }): ReactElement {
  return (
    <Entry {...entry} onClick={() => runCommand(command)}>
      {worksHere(command) && <kbd aria-hidden>{keysFor(command)}</kbd>}
    </Entry>
  )
}

export function ViewEntry({ view, ...entry }: EntryProps & { view: View }): ReactElement {
  const isShown = useNavigation((navigation) => navigation.view.type === view.type)
  return (
    <Entry {...entry} aria-current={isShown ? 'page' : undefined} onClick={() => showView(view)} />
  )
}
