import { useCallback, useRef, type ReactElement } from 'react'
import { branchLabel, type RepositoryState } from '../../shared/changes.ts'
import { plural } from '../../shared/format.ts'
import { useThread } from '../thread/context.ts'
import { Failed, Loading } from '../ui/Status.tsx'
import { CommitBox } from './CommitBox.tsx'
import styles from './Files.module.css'
import { Group } from './Group.tsx'
import { loadGroups } from './load.ts'
import { NoChanges } from './NoChanges.tsx'
import { useLive } from './use-live.ts'
import { useRowFocus } from './use-row-focus.ts'
import { useView, type ViewScope } from './view.ts'

interface ScopeChangesProps {
  scope: ViewScope
  /** Undefined if git failed. */
  repository: RepositoryState | null | undefined
}

export function ScopeChanges({ scope, repository }: ScopeChangesProps): ReactElement {
  const { threadId } = useThread()
  const pages = useView(threadId, (view) => view.pages)
  const list = useRef<HTMLDivElement>(null)
  useRowFocus(list)
  const load = useCallback(() => loadGroups(threadId, scope, pages), [threadId, scope, pages])
  const { value: groups, error, reload } = useLive(load, scope.type !== 'turn')
  const filled = groups?.filter(({ total }) => total > 0)
  const base = scope.type === 'branch' && groups?.length ? repository?.base : null
  return (
    <>
      {scope.type === 'uncommitted' && repository && groups && (
        <CommitBox repository={repository} groups={groups} />
      )}
      <div ref={list} tabIndex={-1} className={styles.list}>
        {error && <Failed title="The changes can't be read" message={error} onRetry={reload} />}
        {!groups && !error && <Loading />}
        {filled?.length === 0 && (
          <NoChanges scope={scope} repository={repository} notes={groups?.[0]?.notes ?? []} />
        )}
        {filled?.map((group) => (
          <Group key={group.name} scope={scope} group={group} />
        ))}
        {base && (
          <p className={styles.footnote}>
            {plural(base.commits, 'commit')} since it left {branchLabel(base)}
          </p>
        )}
      </div>
    </>
  )
}
