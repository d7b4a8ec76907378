import { ArrowUp, Square } from 'lucide-react'
import type { MouseEvent, ReactElement } from 'react'
import { call } from '../bridge.ts'
import { keysFor } from '../shortcuts/keys.ts'
import { useCommand } from '../shortcuts/registry.ts'
import { useThread, useThreadState } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { isTouch } from '../ui/device.ts'
import { attempt } from '../ui/toasts.ts'
import styles from './Composer.module.css'
import { isBlank, useDraft } from './drafts.ts'
import { focusMessageBox } from './focus.ts'
import { denyWithDraft } from './send.ts'

/** These buttons take each other's place, so the second click of a double click is dropped. */
const once = (run: () => void) => (event: MouseEvent) => {
  if (event.detail < 2) run()
  focusMessageBox()
}

export function TurnButtons({ onSend }: { onSend: () => void }): ReactElement {
  const { threadId } = useThread()
  const phase = useThreadState(({ turn }) => turn?.phase)
  const blank = isBlank(useDraft(threadId))
  const stop = (): void => attempt(call('threads.stop', { threadId }))
  useCommand('stop', stop, phase !== undefined)
  const label = phase ? 'Queue' : 'Send'
  return (
    <>
      {(!phase || !blank) && (
        <Button
          variant="primary"
          icon={ArrowUp}
          aria-label={label}
          title={`${label} (Enter)`}
          disabled={blank}
          className={styles.send}
          onClick={once(onSend)}
        />
      )}
      {phase && (
        <Button
          icon={Square}
          title={`Stop (${keysFor('stop')})`}
          className={styles.stop}
          onClick={once(stop)}
        >
          {phase === 'stopping' ? 'Stopping…' : 'Stop'}
        </Button>
      )}
    </>
  )
}

export function DenyAndSend(): ReactElement | null {
  const { threadId } = useThread()
  const request = useThreadState(({ requests }) => requests[0])
  const { text } = useDraft(threadId)
  if (!request || !text.trim()) return null
  return (
    <div className={styles.deny}>
      <span className="truncate">
        {isTouch() ? 'The arrow' : 'Enter'} queues this for after the turn.
      </span>
      <Button title={request.title} onClick={once(() => denyWithDraft(threadId, request.id))}>
        Deny and send
      </Button>
    </div>
  )
}
