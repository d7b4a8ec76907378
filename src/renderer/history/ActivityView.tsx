import { Activity, FilePen, StickyNote, Terminal } from 'lucide-react'
import { useCallback, useEffect, useRef, useState, type ReactElement } from 'react'
import { firstLine, formatAge, plural } from '../../shared/format.ts'
import type { Edit } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { keysFor } from '../shortcuts/keys.ts'
import { Button } from '../ui/Button.tsx'
import { LineCounts } from '../ui/LineCounts.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useNow } from '../ui/use-now.ts'
import { showThread } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import { revert } from './commands.ts'
import { openDialog } from './dialogs.ts'
import { RowList } from './RowList.tsx'
import { useHistory } from './use-history.ts'
import { ProjectHeader } from './ProjectHeader.tsx'
import styles from './views.module.css'
import { formatWhen } from './when.ts'

const PAGE = 300

function EditRow(props: { edit: Edit; now: number; tabIndex: 0 | -1 }): ReactElement {
  const { edit, now, tabIndex } = props
  const { id, threadId, itemId, agentId, verb, object, at, certain, doubt, reverted } = edit
  const { keyName, note } = edit
  const title = useWorkspace(({ threads }) => threads[threadId ?? '']?.title)
  const agent = useWorkspace(({ agents }) => agents[agentId ?? '']?.name)
  // A narrow window cuts the line's end, so the thread's title, which may be long, comes last.
  const facts = [
    reverted && 'reverted',
    keyName ?? (note ? 'You' : (agent ?? 'An agent')),
    note && firstLine(note),
    !certain && `${plural(edit.files, 'file')} changed while this ran`,
    title && firstLine(title, 50),
  ]
  const summary = facts.filter(Boolean).join(' · ')
  const Icon = note ? StickyNote : certain ? FilePen : Terminal
  return (
    <div className={styles.entry} data-reverted={reverted}>
      {!edit.seen && <span role="img" aria-label="Unseen" className={styles.dot} />}
      <Icon aria-hidden data-kind={note ? undefined : certain ? 'edit' : 'terminal'} />
      <div className={styles.words}>
        <p className={`truncate ${styles.title}`} title={firstLine(object)}>
          {verb} <code>{firstLine(object)}</code>
        </p>
        <small className="truncate" title={summary}>
          {doubt && (
            <span className={styles.doubt} title={doubt}>
              The writer can&apos;t be told ·{' '}
            </span>
          )}
          {summary}
        </small>
      </div>
      {(threadId || edit.added + edit.removed > 0) && <LineCounts {...edit} />}
      <time className={styles.age} title={formatWhen(at)}>
        {formatAge(at, now)}
      </time>
      <Button
        variant="quiet"
        tabIndex={tabIndex}
        onClick={() =>
          threadId && itemId ? showThread(threadId, { itemId }) : openDialog({ type: 'edit', edit })
        }
      >
        Show
      </Button>
      {note ? (
        <span className={styles.revert} />
      ) : (
        <Button
          className={styles.revert}
          tabIndex={tabIndex}
          onClick={() => revert({ editIds: [id] }, !reverted)}
        >
          {reverted ? 'Undo revert' : 'Revert'}
        </Button>
      )}
    </div>
  )
}

/** Every agent edit in a project, newest first. */
export function ActivityView({ projectId }: { projectId: string }): ReactElement {
  const now = useNow(30_000)
  const limit = useRef(PAGE)
  // Edits count as seen at once, but keep their dots until the person leaves.
  const [dotted] = useState(() => new Set<string>())
  const load = useCallback(async () => {
    const { edits, more } = await call('edits.list', { projectId, limit: limit.current })
    for (const { id, seen } of edits) if (!seen) dotted.add(id)
    return { more, edits: edits.map((edit) => ({ ...edit, seen: !dotted.has(edit.id) })) }
  }, [projectId, dotted])
  const { value, error, reload } = useHistory(projectId, load)
  const throughId = value?.edits[0]?.id
  useEffect(() => {
    if (throughId) attempt(call('edits.markSeen', { projectId, throughId }))
  }, [projectId, throughId])

  const showOlder = (): void => {
    limit.current += PAGE
    reload()
  }
  return (
    <section aria-label="Activity" className={styles.view}>
      <ProjectHeader title="Activity" projectId={projectId}>
        {throughId && (
          <span className={styles.hint}>
            {keysFor('undo')} undoes the latest · {keysFor('redo')} redoes
          </span>
        )}
      </ProjectHeader>
      {error && <Failed title="The list of edits didn't load" message={error} onRetry={reload} />}
      {!value && !error && <Loading />}
      {value && !throughId && (
        <Empty icon={Activity} title="No edits yet">
          Every change that an agent makes in this project shows here, and can be reverted.
        </Empty>
      )}
      {value && throughId && (
        <RowList
          label="Edits"
          rows={value.edits}
          rowHeight={52}
          className={`${styles.scroller} ${styles.centred}`}
          keyOf={({ id }) => id}
        >
          {(edit, _, tabIndex) => <EditRow {...{ edit, now, tabIndex }} />}
        </RowList>
      )}
      {value?.more && (
        <Button variant="quiet" className={styles.more} onClick={showOlder}>
          Show older edits
        </Button>
      )}
    </section>
  )
}
