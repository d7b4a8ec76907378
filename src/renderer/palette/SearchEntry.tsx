import { Search } from 'lucide-react'
import type { ReactElement } from 'react'
import { keysFor } from '../shortcuts/keys.ts'
import { runCommand } from '../shortcuts/registry.ts'
import styles from '../sidebar/Sidebar.module.css'

export function SearchEntry(): ReactElement {
  return (
    <button type="button" data-row className={styles.entry} onClick={() => runCommand('search')}>
      <Search aria-hidden />
      <span className={`truncate ${styles.grow}`}>Search</span>
      <kbd aria-hidden>{keysFor('search')}</kbd>
    </button>
  )
}
