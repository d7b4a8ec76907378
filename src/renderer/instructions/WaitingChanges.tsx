import { FileExclamationPoint } from 'lucide-react'
import { useId, useState, type ReactElement } from 'react'
import type { InstructionChange } from '../../shared/review.ts'
import { call } from '../bridge.ts'
import sidebar from '../sidebar/Sidebar.module.css'
import { attempt } from '../ui/toasts.ts'
import { useWorkspace } from '../workspace/store.ts'
import styles from './instructions.module.css'
import { openInstructionChange } from './store.ts'
import { nameOf, VERBS } from './wording.ts'

/** More would push the requests that hold up an agent out of sight. */
const SHOWN_AT_FIRST = 3

function ChangeRow({ change }: { change: InstructionChange }): ReactElement {
  const name = useWorkspace(({ home }) => nameOf(change, home))
  const project = useWorkspace(({ projects }) => projects[change.projectId]?.name)
  const thread = useWorkspace(({ threads }) => threads[change.threadId ?? '']?.title)
  return (
    <li className={sidebar.item}>
      <button
        type="button"
        data-row
        className={sidebar.row}
        title={name}
        onClick={() => openInstructionChange(change.id)}
      >
        <span className={styles.title}>
          <span className={`truncate ${styles.name}`}>
            <bdi>{name}</bdi>
          </span>{' '}
          <span>{VERBS[change.change]}</span>
        </span>
        <FileExclamationPoint aria-hidden className={sidebar.wait} />
        <small>
          <span className="truncate">
            {name.startsWith('~/') ? 'home' : project}
            {thread && ` · ${thread}`}
          </span>
        </small>
      </button>
    </li>
  )
}

/** The rows at the top of "Waiting for you". */
export function WaitingChanges({ changes }: { changes: InstructionChange[] }): ReactElement | null {
  const [showsAll, setShowsAll] = useState(false)
  const headingId = useId()
  if (changes.length === 0) return null
  const keepAll = (): void => {
    attempt(call('instructions.keep', { changes }))
    setShowsAll(false)
  }
  const more = (key: string, label: string, onClick: () => void): ReactElement => (
    <li key={key}>
      <button type="button" data-row className={sidebar.more} onClick={onClick}>
        {label}
      </button>
    </li>
  )
  const hidden = changes.length - SHOWN_AT_FIRST
  return (
    <li className={styles.group}>
      <h3 id={headingId}>Changes to instructions</h3>
      <ul aria-labelledby={headingId}>
        {changes.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((change) => (
          <ChangeRow key={change.id} change={change} />
        ))}
        {hidden > 0 && showsAll && more('keep', `Seen, keep all ${changes.length}`, keepAll)}
        {hidden > 0 &&
          more('fold', showsAll ? 'Show fewer' : `Show ${hidden} more`, () =>
            setShowsAll(!showsAll),
          )}
      </ul>
    </li>
  )
}
