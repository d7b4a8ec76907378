import { FileClock } from 'lucide-react'
import { useCallback, useMemo, type ReactElement } from 'react'
import { verbOf } from '../../shared/action-verb.ts'
import { plural } from '../../shared/format.ts'
import type { FileTouch, ProjectFile } from '../../shared/search.ts'
import { call } from '../bridge.ts'
import { ActionIcon, ActionObject } from '../conversation/ActionLook.tsx'
import { RowList } from '../history/RowList.tsx'
import { formatWhen } from '../history/when.ts'
import { KeyEdits } from '../outside/KeyEdits.tsx'
import { Indexing } from '../palette/Indexing.tsx'
import { useIndexGrowth } from '../palette/use-search.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { showThread, type Target } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import styles from './FileHistory.module.css'
import { FilePath } from './FilePath.tsx'

const HAPPENED = { created: 'created', modified: 'changed', deleted: 'deleted' }

function remarkOn({ action, change, evidence, doubt }: FileTouch): string {
  const how = {
    edit: change && change !== 'modified' && change,
    checkpoint: `${HAPPENED[change ?? 'modified']} while this ran`,
    command: 'named by the command',
  }[evidence]
  return [how, doubt && "may be another's", action.reverted && 'reverted', formatWhen(action.at)]
    .filter(Boolean)
    .join(' · ')
}

interface RowProps {
  tabIndex: 0 | -1
  onClick: () => void
}

function ThreadRow({ threadId, ...button }: RowProps & { threadId: string }): ReactElement {
  const thread = useWorkspace(({ threads }) => threads[threadId])
  const agent = useWorkspace(({ agents }) => agents[thread?.agentId ?? '']?.name)
  const branch = useWorkspace(({ projects }) => projects[thread?.projectId ?? '']?.worktree?.branch)
  return (
    <button type="button" className={`${styles.row} ${styles.thread}`} {...button}>
      <strong className="truncate">{thread?.title}</strong>
      <small>{[thread?.archived && 'archived', branch, agent].filter(Boolean).join(' · ')}</small>
    </button>
  )
}

function TouchRow({ touch, ...button }: RowProps & { touch: FileTouch }): ReactElement {
  const { action, doubt } = touch
  return (
    <button
      type="button"
      className={styles.row}
      title={doubt ? `Belay can't tell who wrote this: ${doubt}.` : undefined}
      {...button}
    >
      <ActionIcon action={action} />
      <span className="dim">{verbOf(action)}</span>
      <span className="truncate">
        <ActionObject action={action} />
      </span>
      <small>{remarkOn(touch)}</small>
    </button>
  )
}

export function FileHistory(props: ProjectFile & { onClose: () => void }): ReactElement {
  const { projectId, path, onClose } = props
  const { value, error, reload } = useLoad(
    useCallback(() => call('search.fileHistory', { projectId, path }), [projectId, path]),
  )
  const byKeys = useLoad(
    useCallback(() => call('edits.byKeys', { projectId, path }), [projectId, path]),
  )
  useIndexGrowth(value, reload)
  const rows = useMemo(
    () =>
      [...Map.groupBy(value?.touches ?? [], ({ threadId }) => threadId)].flatMap(
        ([threadId, touches]) => [threadId, ...touches],
      ),
    [value],
  )
  const go = (threadId: string, target?: Target) => (): void => {
    onClose()
    showThread(threadId, target)
  }
  const actions = value?.touches.length ?? 0
  const indexing = value?.indexing ?? null
  const footer = (
    <>
      {indexing !== null && <Indexing done={indexing} />}
      <Button onClick={onClose}>Close</Button>
    </>
  )
  const description = (
    <span className={styles.subject}>
      <FilePath path={path} />
      {actions > 0 && (
        <small>{`${plural(actions, 'action')} in ${plural(rows.length - actions, 'thread')}`}</small>
      )}
    </span>
  )
  return (
    <Dialog title="What changed this file" width={680} {...{ description, footer, onClose }}>
      {error && <Failed title="Its history did not load" message={error} onRetry={reload} />}
      {!value && !error && <Loading />}
      {value?.problems.map((problem) => (
        <Warning key={problem} failed>
          {problem}
        </Warning>
      ))}
      {byKeys.error && <Warning failed>{byKeys.error}</Warning>}
      {!!byKeys.value?.length && <KeyEdits edits={byKeys.value} onLeave={onClose} />}
      {value && actions === 0 && !byKeys.value?.length && indexing === null && (
        <Empty icon={FileClock} title="No thread is known to have changed it">
          Your own edits and restores are not listed.
        </Empty>
      )}
      {actions > 0 && (
        <RowList
          label="Threads and actions"
          rows={rows}
          rowHeight={28}
          className={styles.list}
          keyOf={(row) => (typeof row === 'string' ? row : row.action.id)}
        >
          {(row, _, tabIndex) =>
            typeof row === 'string' ? (
              <ThreadRow threadId={row} tabIndex={tabIndex} onClick={go(row)} />
            ) : (
              <TouchRow
                touch={row}
                tabIndex={tabIndex}
                onClick={go(row.threadId, { itemId: row.action.id })}
              />
            )
          }
        </RowList>
      )}
    </Dialog>
  )
}
