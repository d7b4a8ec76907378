import { CircleCheck, FileDiff, FolderX, GitBranch } from 'lucide-react'
import type { ReactElement } from 'react'
import { branchLabel, type RepositoryState } from '../../shared/changes.ts'
import { Empty } from '../ui/Status.tsx'
import type { ViewScope } from './view.ts'

interface NoChangesProps {
  scope: ViewScope
  repository: RepositoryState | null | undefined
  /** Why there may be changes that Belay doesn't know of. */
  notes: string[]
}

export function NoChanges({ scope: { type }, repository, notes }: NoChangesProps): ReactElement {
  if (type === 'turn' || type === 'thread') {
    return (
      <Empty
        icon={FileDiff}
        title={`No ${notes.length > 0 ? 'known ' : ''}changes in this ${type}`}
      >
        {notes.join(' ') || 'Files that the agent changes show here.'}
      </Empty>
    )
  }
  if (!repository) {
    return (
      <Empty icon={FolderX} title="No Git repository">
        What a turn or this thread changed can still be shown, from checkpoints.
      </Empty>
    )
  }
  if (type === 'uncommitted') return <Empty icon={CircleCheck} title="Nothing to commit" />
  if (repository.commit === null) return <Empty icon={GitBranch} title="No commits yet" />
  return repository.base ? (
    <Empty icon={GitBranch} title={`No changes against ${branchLabel(repository.base)}`}>
      Only commits count here.
    </Empty>
  ) : (
    <Empty icon={GitBranch} title="No base to compare with">
      This branch has no upstream, and there is no other default branch.
    </Empty>
  )
}
