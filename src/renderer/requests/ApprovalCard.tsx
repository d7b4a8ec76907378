import { Hand, MessageSquareText, Pencil, TriangleAlert, X } from 'lucide-react'
import { Fragment, lazy, Suspense, useId, useRef, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import type { RequestOf } from '../../shared/requests.ts'
import { keysFor } from '../shortcuts/keys.ts'
import { useCommand } from '../shortcuts/registry.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { isTextField } from '../ui/fields.ts'
import { Loading } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useCardDraft } from './card-drafts.ts'
import styles from './Card.module.css'
import { Card } from './Card.tsx'
import { EditNotes } from './editing/EditNotes.tsx'
import { useEditing } from './editing/use-editing.ts'
import { GrantButton } from './GrantButton.tsx'
import { GrantText } from './GrantText.tsx'
import { openRequest } from './open-request.ts'
import { Preview } from './Preview.tsx'
import { ReasonField } from './ReasonField.tsx'
import { useAnswer } from './use-answer.ts'

const CallEditor = lazy(async () => ({
  default: (await import('./editing/CallEditor.tsx')).CallEditor,
}))

function isInSight(element: HTMLElement | null): boolean {
  if (!element) return false
  const { x, y, width, height } = element.getBoundingClientRect()
  return document.elementsFromPoint(x + width / 2, y + height / 2).includes(element)
}

/** The second of two quick presses would land on the next card, which has slid into place. */
const DOUBLE_PRESS_MS = 500
const lastShortcut = { at: 0 }

function isDoublePress(): boolean {
  const since = Date.now() - lastShortcut.at
  lastShortcut.at = Date.now()
  return since < DOUBLE_PRESS_MS
}

interface ApprovalCardProps {
  request: RequestOf<'approval'>
  /** Only the first card takes the shortcut. */
  first: boolean
}

export function ApprovalCard({ request, first }: ApprovalCardProps): ReactElement {
  const { threadId, agentName } = useThread()
  const editing = useEditing(request)
  const { draft, changed, review } = editing
  const answer = useAnswer(request.id, editing.recheck)
  const [{ reason }, change] = useCardDraft(request.id)
  const reasonField = useRef<HTMLTextAreaElement>(null)
  const allowButton = useRef<HTMLButtonElement>(null)
  const coversId = useId()
  const blocked = editing.stale || editing.problem !== undefined
  const offer = draft ? [] : request.offer
  const warning = changed ? review?.warning : request.warning

  const allow = async (): Promise<void> => {
    const edited = draft && (await editing.confirm())
    if (edited !== null) answer({ type: 'allow', forSession: false, edited })
  }
  const deny = (): void => answer({ type: 'deny', reason: reason?.trim() ?? '' })
  const addReason = (): void => {
    flushSync(() => change({ reason: '' }))
    reasonField.current?.focus()
  }

  const isMeant = (focused: Element | null): boolean => {
    // With the focus on another card, the person means that one.
    const within = focused?.closest('[data-request-id]')
    if (within && within.getAttribute('data-request-id') !== request.id) return false
    if (focused?.closest('[data-editing]')) return !blocked
    return first && !(isTextField(focused) && focused.value !== '')
  }
  const allowIfSeen = (focused: Element | null): void => {
    const isSeen =
      focused?.closest('[data-editing]') || (isInSight(allowButton.current) && !isDoublePress())
    // What has scrolled out of sight, or can't be allowed as it is, is shown instead.
    if (isSeen && !blocked) attempt(allow())
    else openRequest(threadId, request.id)
  }
  useCommand('allow', allowIfSeen, isMeant)

  const editLabel = !draft ? 'Edit' : changed ? 'Discard edits' : 'Stop editing'
  const tools = (
    <>
      {reason === null && (
        <Button variant="quiet" icon={MessageSquareText} title="Add a reason" onClick={addReason}>
          Add a reason
        </Button>
      )}
      {request.editable && (
        <Button
          variant="quiet"
          icon={draft ? X : Pencil}
          title={editLabel}
          onClick={draft ? editing.discard : () => attempt(editing.begin())}
        >
          {editLabel}
        </Button>
      )}
    </>
  )
  return (
    <Card
      request={request}
      icon={Hand}
      title={`${agentName} wants to ${request.wants}`}
      tools={tools}
    >
      {draft ? (
        <Suspense fallback={<Loading />}>
          <CallEditor editing={editing} draft={draft} preview={request.preview} />
        </Suspense>
      ) : (
        <Preview preview={request.preview} />
      )}
      {warning && (
        <p className={styles.warning}>
          <TriangleAlert aria-hidden />
          {warning}
        </p>
      )}
      <EditNotes editing={editing} />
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
          disabled={blocked}
          hint={first ? keysFor('allow') : undefined}
          onClick={() => attempt(allow())}
        >
          {!changed ? 'Allow' : review?.handsBack ? 'Send my version' : 'Allow my version'}
        </Button>
        {offer.length > 0 && (
          <GrantButton
            coversId={coversId}
            onSession={() => answer({ type: 'allow', forSession: true })}
            onAlways={() => answer({ type: 'allow', forSession: false, always: true })}
          />
        )}
        <Button onClick={deny}>Deny</Button>
        {offer.length > 0 && (
          <p id={coversId} className={styles.note}>
            For session covers{' '}
            {offer.map((grant, index) => (
              <Fragment key={index}>
                {index > 0 && ', '}
                <GrantText grant={grant} brief />
              </Fragment>
            ))}
          </p>
        )}
      </div>
    </Card>
  )
}
