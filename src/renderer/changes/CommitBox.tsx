import type { KeyboardEvent, ReactElement } from 'react'
import type { FileGroup, RepositoryState } from '../../shared/changes.ts'
import { plural } from '../../shared/format.ts'
import { isKeyFor, keysFor } from '../shortcuts/keys.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import styles from './Changes.module.css'
import { commit, useCommitText, useIsRunning } from './commands.ts'

interface CommitBoxProps {
  repository: RepositoryState
  groups: FileGroup[]
}

export function CommitBox({ repository, groups }: CommitBoxProps): ReactElement | null {
  const { projectId } = useThread()
  const text = useCommitText((texts) => texts[projectId] ?? '')
  const isRunning = useIsRunning(projectId)
  // A merge is concluded by a commit, even one that changes nothing.
  const isMerging = repository.inProgress === 'merge'
  if (groups.length === 0 && !isMerging && text === '') return null

  const staged = groups.find(({ name }) => name === 'staged')
  const hasConflicts = groups.some(({ name }) => name === 'conflicted')
  const canCommit = (staged || isMerging) && !hasConflicts && text.trim() !== '' && !isRunning
  const start = (): void => attempt(commit(projectId, staged?.version ?? null))
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isKeyFor('submit', event.nativeEvent)) return
    // Elsewhere the same keys allow a waiting request.
    event.preventDefault()
    if (canCommit) start()
  }
  const count = staged ? `${plural(staged.total, 'file')} staged` : 'Nothing is staged'
  return (
    <div className={styles.commit} onKeyDown={onKeyDown}>
      <textarea
        aria-label="Commit message"
        placeholder="Commit message"
        value={text}
        onChange={(event) => useCommitText.setState({ [projectId]: event.target.value })}
      />
      <div className={styles.bar}>
        <small className={styles.grow}>
          {hasConflicts ? 'Resolve the conflicts first' : count}
        </small>
        <Button variant="primary" hint={keysFor('submit')} disabled={!canCommit} onClick={start}>
          Commit
        </Button>
      </div>
    </div>
  )
}
