import {
  Hand,
  KeyRound,
  ListChecks,
  MessageCircleQuestionMark,
  ShieldQuestionMark,
  type LucideIcon,
} from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import { formatAge, formatDuration } from '../../shared/format.ts'
import { useWaitingChanges } from '../instructions/store.ts'
import { WaitingChanges } from '../instructions/WaitingChanges.tsx'
import { openConfirmation, useConfirmations } from '../outside/confirmations.ts'
import { revealInvisible } from '../../shared/invisible.ts'
import { openRequest } from '../requests/open-request.ts'
import { keysFor } from '../shortcuts/keys.ts'
import { useNow } from '../ui/use-now.ts'
import { waitingRequests } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import styles from './Sidebar.module.css'

const ICONS = {
  approval: Hand,
  question: MessageCircleQuestionMark,
  plan: ListChecks,
  trust: ShieldQuestionMark,
}

export function WaitingList(): ReactElement | null {
  const threads = useWorkspace((workspace) => workspace.threads)
  const waiting = useMemo(() => waitingRequests(threads), [threads])
  const changes = useWaitingChanges()
  const confirmations = useConfirmations((state) => state.waiting)
  const projects = useWorkspace((workspace) => workspace.projects)
  const count = changes.length + confirmations.length + waiting.length
  if (count === 0) return null
  return (
    <section aria-label="Waiting for you" className={styles.waiting}>
      <h2 className={styles.heading}>
        Waiting for you <span className={`${styles.wait} ${styles.grow}`}>{count}</span>
        <kbd aria-hidden title="Go to the next one">
          {keysFor('next-waiting')}
        </kbd>
      </h2>
      <ul>
        <WaitingChanges changes={changes} />
        {confirmations.map(({ id, title, since, keyName, projectId }) => (
          <WaitingRow
            key={id}
            {...{ title, since }}
            icon={KeyRound}
            source={`${keyName} · ${projects[projectId]?.name}`}
            onOpen={() => openConfirmation(id)}
          />
        ))}
        {waiting.map(({ requestId, type, title, since, thread }) => (
          <WaitingRow
            key={requestId}
            {...{ title, since }}
            icon={ICONS[type]}
            source={thread.title}
            onOpen={() => openRequest(thread.id, requestId)}
          />
        ))}
      </ul>
    </section>
  )
}

interface WaitingRowProps {
  title: string
  icon: LucideIcon
  /** Who is waiting. */
  source: string
  since: number
  onOpen: () => void
}

function WaitingRow(props: WaitingRowProps): ReactElement {
  const { icon: Icon, source, since, onOpen } = props
  const now = useNow(1000)
  const title = revealInvisible(props.title)
  return (
    <li className={styles.item}>
      <button type="button" data-row className={styles.row} title={title} onClick={onOpen}>
        <span className="truncate">{title}</span>
        <Icon aria-hidden className={styles.wait} />
        <small>
          <span className="truncate">{source}</span>
          <time>
            {' · '}
            {now - since < 59_500 ? formatDuration(now - since) : formatAge(since, now + 500)}
          </time>
        </small>
      </button>
    </li>
  )
}
