import { ArrowUpFromLine, GitBranch, GitPullRequestArrow } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { branchLabel, type RepositoryState } from '../../shared/changes.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import styles from './Changes.module.css'
import { push, useIsRunning } from './commands.ts'
import { PullRequestDialog } from './PullRequestDialog.tsx'

function standing({ commit, inProgress, push }: RepositoryState): string {
  if (inProgress) return `${inProgress} in progress`
  if (commit === null) return 'no commits yet'
  if (!push) return ''
  if (!push.distance) return 'not pushed'
  const { ahead, behind } = push.distance
  const parts = [ahead > 0 && `${ahead} ahead`, behind > 0 && `${behind} behind`]
  return parts.filter(Boolean).join(', ') || 'pushed'
}

export function BranchBar({ repository }: { repository: RepositoryState }): ReactElement {
  const { projectId } = useThread()
  const isRunning = useIsRunning(projectId)
  const [isProposing, setProposing] = useState(false)
  const { branch, commit, push: target, base } = repository
  const name = branch ?? `detached at ${commit?.slice(0, 7)}`
  const needsPush = target !== null && target.distance?.ahead !== 0
  const isBase = base?.branch === target?.branch && base?.remote === target?.remote
  return (
    <div role="group" aria-label="Branch" className={styles.bar}>
      <GitBranch aria-hidden className="dim" />
      <span className="truncate" title={name}>
        {name}
      </span>
      <small className={styles.standing}>{standing(repository)}</small>
      {needsPush && (
        <Button
          icon={ArrowUpFromLine}
          title={`Push to ${branchLabel(target)}`}
          disabled={isRunning}
          onClick={() => attempt(push(projectId, target))}
        >
          Push
        </Button>
      )}
      {target && base && base.commits > 0 && !isBase && (
        <Button icon={GitPullRequestArrow} disabled={isRunning} onClick={() => setProposing(true)}>
          Pull request
        </Button>
      )}
      {isProposing && target && (
        <PullRequestDialog pushTo={needsPush ? target : null} onClose={() => setProposing(false)} />
      )}
    </div>
  )
}
