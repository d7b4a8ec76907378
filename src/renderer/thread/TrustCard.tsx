import { ShieldQuestionMark } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge.ts'
import { focusMessageBox } from '../composer/focus.ts'
import cardStyles from '../requests/Card.module.css'
import { Card } from '../requests/Card.tsx'
import { Literal } from '../requests/Literal.tsx'
import { Verbatim } from '../requests/Preview.tsx'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { useThread, useThreadState } from './context.ts'

export function TrustCard(): ReactElement | null {
  const { threadId, projectId, folder, agentName } = useThread()
  const findings = useThreadState((state) => state.trustQuestion)
  if (!findings) return null
  const answer = (trusted: boolean): void => {
    focusMessageBox()
    attempt(call('projects.trust', { projectId, trusted }))
  }
  return (
    <Card waitingId={threadId} icon={ShieldQuestionMark} title="Do you trust this folder?">
      <p>Its own settings for {agentName} can run code on your computer without asking:</p>
      <Verbatim>
        {findings.map(({ file, what }, index) => (
          <div key={index}>
            <span className="dim">
              <Literal
                text={file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : file}
              />
            </span>{' '}
            <Literal text={what} />
          </div>
        ))}
      </Verbatim>
      <div className={cardStyles.buttons}>
        <Button variant="primary" onClick={() => answer(true)}>
          Trust this folder
        </Button>
        <Button onClick={() => answer(false)}>Don&apos;t trust</Button>
        <p className={cardStyles.note}>Without trust, those settings aren&apos;t loaded.</p>
      </div>
    </Card>
  )
}
