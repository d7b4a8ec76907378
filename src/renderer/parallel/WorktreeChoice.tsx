import { GitBranchPlus } from 'lucide-react'
import { useCallback, useEffect, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { useLoad } from '../ui/use-load.ts'
import { useWorkspace } from '../workspace/store.ts'
import { openDialog } from './dialogs.ts'
import { useWorktree } from './use-worktree.ts'
import styles from './worktree.module.css'

function Offer(): ReactElement | null {
  const { threadId, projectId } = useThread()
  const { value, error, reload } = useLoad(
    useCallback(() => call('worktrees.refusal', { projectId }), [projectId]),
  )
  // The person may have gone to make the first commit.
  useEffect(() => {
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [reload])
  if (error) return <p>No worktree is on offer. {error}</p>
  if (value) return <p>No worktree is on offer: {value}.</p>
  if (value === undefined) return null
  return (
    <Button
      icon={GitBranchPlus}
      title="Give this thread its own folder and branch, so that it can work beside others"
      onClick={() => openDialog({ type: 'new-worktree', threadId, projectId })}
    >
      Work in a new worktree
    </Button>
  )
}

export function WorktreeChoice(): ReactElement | null {
  const worktree = useWorktree()
  const { projectId } = useThread()
  const trouble = useWorkspace(({ projects }) => projects[projectId]?.trouble)
  // The folder's own notice says what is wrong, and the offer is made afresh once that is mended.
  if (worktree?.gone || (trouble && !worktree)) return null
  return (
    <div className={styles.choice}>
      {worktree ? (
        <p>This thread has its own worktree, on the branch {worktree.branch}.</p>
      ) : (
        <Offer />
      )}
    </div>
  )
}
