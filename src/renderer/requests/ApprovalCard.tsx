import { Hand, MessageSquareText, TriangleAlert } from 'lucide-react'
import { Fragment, useId, useRef, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { describeGrant, type Grant } from '../../shared/approvals.ts'
import { firstLine } from '../../shared/format.ts'
import type { RequestOf } from '../../shared/requests.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { isTextField } from '../ui/fields.ts'
import { shortcutLabel, useShortcut } from '../ui/keys.ts'
import { useCardDraft } from './card-drafts.ts'
import styles from './Card.module.css'
import { Card } from './Card.tsx'
import { Literal } from './Literal.tsx'
import { openRequest } from './open-request.ts'
import { Preview } from './Preview.tsx'
import { ReasonField } from './ReasonField.tsx'
import { useAnswer } from './use-answer.ts'

const ALLOW = 'Mod+Enter'

function isInSight(element: HTMLElement | null): boolean {
  if (!element) return false
  const { x, y, width, height } = element.getBoundingClientRect()
  return document.elementsFromPoint(x + width / 2, y + height / 2).includes(element)
}

interface ApprovalCardProps {
  request: RequestOf<'approval'>
  /** Only the first card takes the shortcut. */
  first: boolean
}

export function ApprovalCard({ request, first }: ApprovalCardProps): ReactElement {
  const { threadId, agentName } = useThread()
  const answer = useAnswer(request.id)
  const [{ reason }, change] = useCardDraft(request.id)
  const reasonField = useRef<HTMLTextAreaElement>(null)
  const allowButton = useRef<HTMLButtonElement>(null)
  const coversId = useId()
  const allow = (forSession: boolean): void => answer({ type: 'allow', forSession })
  const deny = (): void => answer({ type: 'deny', reason: reason?.trim() ?? '' })
  const addReason = (): void => {
    flushSync(() => change({ reason: '' }))
    reasonField.current?.focus()
  }

  useShortcut(ALLOW, ({ target, repeat }) => {
    if (!first || repeat || (isTextField(target) && target.value !== '')) return false
    // With the focus on another card, the person means that one.
    const within = target instanceof Element && target.closest('[data-request-id]')
    if (within && within.getAttribute('data-request-id') !== request.id) return false
    // What has scrolled out of sight is shown first, never allowed unseen.
    return isInSight(allowButton.current) ? allow(false) : openRequest(threadId, request.id)
  })

  return (
    <Card
      request={request}
      icon={Hand}
      title={`${agentName} wants to ${request.wants}`}
      tools={
        reason === null && (
          <Button variant="quiet" icon={MessageSquareText} onClick={addReason}>
            Add a reason
          </Button>
        )
      }
    >
      <Preview preview={request.preview} />
      {request.warning && (
        <p className={styles.warning}>
          <TriangleAlert aria-hidden />
          {request.warning}
        </p>
      )}
      {reason !== null && (
        <ReasonField
          ref={reasonField}
          label="Reason for denying"
          placeholder={`If you deny, ${agentName} is told this`}
          value={reason}
          onChange={(text) => change({ reason: text })}
          onSubmit={deny}
        />
      )}
      <div className={styles.buttons}>
        <Button
          ref={allowButton}
          variant="primary"
          hint={first ? shortcutLabel(ALLOW) : undefined}
          onClick={() => allow(false)}
        >
          Allow
        </Button>
        {request.offer.length > 0 && (
          <Button aria-describedby={coversId} onClick={() => allow(true)}>
            Allow for session
          </Button>
        )}
        <Button onClick={deny}>Deny</Button>
        {request.offer.length > 0 && <Covers id={coversId} grants={request.offer} />}
      </div>
    </Card>
  )
}

function Covers({ id, grants }: { id: string; grants: Grant[] }): ReactElement {
  return (
    <p id={id} className={styles.note}>
      For session covers{' '}
      {grants.map((grant, index) => {
        const { text, code = '' } = describeGrant(grant)
        // A long command stands in full just above.
        const long = grant.type === 'command-exact' && firstLine(code, 60) !== code
        return (
          <Fragment key={index}>
            {index > 0 && ', '}
            {text}
            {text && code && ' '}
            {long && 'this command'}
            {code && !long && (
              <code>
                <Literal text={code} />
              </code>
            )}
          </Fragment>
        )
      })}
    </p>
  )
}
