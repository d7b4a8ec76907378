import { Braces, ExternalLink } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import type { ActionDetail } from '../../shared/action-detail.ts'
import { verbOf } from '../../shared/action-verb.ts'
import { formatClock, formatDuration } from '../../shared/format.ts'
import { call } from '../bridge.ts'
import { ActionIcon, ActionObject } from '../conversation/ActionLook.tsx'
import { statusOf } from '../conversation/action-status.ts'
import { isSwitchedOff } from '../conversation/checkpoint-mark.ts'
import { StatusLabel } from '../conversation/StatusLabel.tsx'
import { ActionHistory } from '../history/ActionHistory.tsx'
import { useFileExists } from '../markdown/existing-files.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { ActionBody } from './ActionBody.tsx'
import { AllowedBy, Proposal, useApproval } from './Approval.tsx'
import styles from './Inspector.module.css'
import { TextSection } from './TextSection.tsx'

const MAX_ERROR_LENGTH = 600

function Header({ detail, children }: { detail: ActionDetail; children: ReactNode }): ReactElement {
  const { action, result, turnMs } = detail
  const facts = [
    formatClock(action.at),
    action.model,
    turnMs !== null && `turn ${formatDuration(turnMs)}`,
    action.tool,
  ]
  const status = statusOf(action)
  // A command that ran has said what went wrong in its output.
  const cause = (status.label === 'error' || status.label === 'denied') && result?.trim()
  return (
    <header className={styles.header}>
      <ActionIcon action={action} />
      <h2>
        <b>{verbOf(action)}</b> <ActionObject action={action} />
      </h2>
      <StatusLabel {...status} />
      <p>{facts.filter(Boolean).join(' · ')}</p>
      {children}
      {cause && (
        <p data-tone={status.tone}>
          {cause.length > MAX_ERROR_LENGTH ? `${cause.slice(0, MAX_ERROR_LENGTH)}…` : cause}
        </p>
      )}
    </header>
  )
}

function placeOf({ body }: ActionDetail): { path: string; line?: number } | undefined {
  if (body.type === 'read') return { path: body.path, line: Math.max(1, body.startLine) }
  if (body.type === 'image') return { path: body.path }
  if (body.type !== 'edit') return undefined
  return { path: body.diff.path, line: Number(/^@@ \S+ \+(\d+)/.exec(body.diff.hunks)?.[1]) || 1 }
}

function OpenButton({ detail }: { detail: ActionDetail }): ReactElement | null {
  const { projectId } = useThread()
  const place = placeOf(detail)
  const exists = useFileExists(projectId, place?.path)
  if (!place || !exists) return null
  return (
    <Button
      icon={ExternalLink}
      title={`Open ${place.path} in the editor`}
      onClick={() => attempt(call('desktop.openInEditor', { projectId, ...place }))}
    >
      Open
    </Button>
  )
}

export function ActionView({ detail }: { detail: ActionDetail }): ReactElement {
  const { action } = detail
  const [raw, setRaw] = useState(false)
  const approval = useApproval(action)
  return (
    <div className={styles.panel}>
      <Header detail={detail}>
        <AllowedBy action={action} approval={approval} />
      </Header>
      <ActionBody detail={detail} />
      <Proposal record={approval.value} />
      {action.checkpoint && isSwitchedOff(action.checkpoint) ? (
        <p className="dim">Checkpoints were off, so this can&apos;t be reverted.</p>
      ) : (
        <ActionHistory action={action} />
      )}
      <div className={styles.buttons}>
        {/* The file comes and goes with the action. */}
        <OpenButton key={`${action.status} ${action.reverted}`} detail={detail} />
        <Button
          variant="quiet"
          icon={Braces}
          className={styles.raw}
          aria-expanded={raw}
          onClick={() => setRaw(!raw)}
        >
          Raw call and result
        </Button>
      </div>
      {raw && <TextSection title="Raw call" text={detail.call} copy />}
      {raw && <TextSection title="Raw result" text={detail.result} copy />}
    </div>
  )
}
