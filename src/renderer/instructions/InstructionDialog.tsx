import { CircleAlert, ExternalLink, Undo2 } from 'lucide-react'
import { useCallback, useEffect, useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { formatAge } from '../../shared/format.ts'
import type { InstructionChange } from '../../shared/review.ts'
import { call } from '../bridge.ts'
import { revealInvisible } from '../../shared/invisible.ts'
import { PartView } from '../review/PartView.tsx'
import { Button } from '../ui/Button.tsx'
import { inBrowser } from '../ui/device.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { attempt, showToast } from '../ui/toasts.ts'
import { useLatest } from '../ui/use-latest.ts'
import { useNow } from '../ui/use-now.ts'
import { useWorkspace } from '../workspace/store.ts'
import styles from './instructions.module.css'
import { openInstructionChange, useInstructions } from './store.ts'
import { nameOf, takenBack, UNDOABLE, VERBS } from './wording.ts'

const close = (): void => openInstructionChange(null)

function useOrigin({ how, at, threadId, itemId, projectId, change }: InstructionChange): string {
  const thread = useWorkspace(({ threads }) => threads[threadId ?? '']?.title)
  const project = useWorkspace(({ projects }) => projects[projectId]?.name)
  const now = useNow(60_000)
  // A key's change was made by no action, and in no thread.
  const where = thread ? `, in “${thread}”` : itemId ? ', in a thread since deleted' : ''
  return revealInvisible(
    `It was ${VERBS[change]} ${how}${where} · ${project} · ${formatAge(at, now)}`,
  )
}

function ChangeDialog({ change }: { change: InstructionChange }): ReactElement {
  const { id: changeId, projectId, path, at } = change
  const name = useWorkspace(({ home }) => nameOf(change, home))
  const [problem, setProblem] = useState<string | null>(null)
  const [busy, setBusy] = useState(false)
  const { value, error, fresh, reload } = useLatest(
    useCallback(
      async () => ({ at, ...(await call('instructions.detail', { changeId })) }),
      [changeId, at],
    ),
  )
  useEffect(() => {
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [reload])

  const run = (work: () => Promise<void>): void => {
    setProblem(null)
    setBusy(true)
    work()
      .catch((failure: unknown) => setProblem(messageOf(failure)))
      .finally(() => setBusy(false))
  }
  const putBack = async (): Promise<void> => {
    await call('instructions.putBack', { changeId })
    close()
    const undo = (): void => attempt(call('instructions.undoPutBack', { changeId }))
    showToast(`${takenBack(change)} ${name}`, { actions: [{ label: 'Undo', run: undo }] })
  }
  const keep = (): Promise<void> =>
    call('instructions.keep', { changes: [{ id: changeId, at }] }).then(close)
  const edit = (): Promise<void> => call('desktop.openInstructionFile', { projectId, path })

  const warning = problem ?? value?.refusal
  const isReady = fresh && value !== undefined && !busy
  const footer = (
    <>
      {value?.exists && !inBrowser && (
        <Button icon={ExternalLink} className={styles.aside} onClick={() => run(edit)}>
          Open in the code editor
        </Button>
      )}
      <Button
        icon={Undo2}
        disabled={!isReady || value.refusal !== null}
        onClick={() => run(putBack)}
      >
        {change.change === 'created' ? 'Take away' : 'Put back'}
      </Button>
      <Button variant="primary" disabled={busy || !fresh} onClick={() => run(keep)}>
        Seen, keep it
      </Button>
    </>
  )
  return (
    <Dialog
      title={`${name} ${VERBS[change.change]}`}
      description={useOrigin(change)}
      width={760}
      footer={footer}
      onClose={close}
    >
      {/* It takes the focus first, so that a stray Enter decides nothing, and scrolls by keyboard. */}
      <div role="group" aria-label="The change" tabIndex={0} className={styles.change}>
        {error && <Failed title="The change did not load" message={error} onRetry={reload} />}
        {!value && !error && <Loading />}
        {value?.part && (
          <PartView
            caption={value.part.caption}
            diff={{ ...value.part.diff, hunks: revealInvisible(value.part.diff.hunks) }}
          />
        )}
        {value && !value.part && (
          <p className="dim">
            {value.exists ? 'The file is too large to show.' : 'The file is gone.'}
          </p>
        )}
      </div>
      {warning ? (
        <p role="alert" className={styles.refusal}>
          <CircleAlert aria-hidden />
          {warning}
        </p>
      ) : (
        <p className={styles.note}>This file steers agents. {UNDOABLE[change.change]}</p>
      )}
    </Dialog>
  )
}

export function InstructionDialog(): ReactElement | null {
  const change = useInstructions(({ changes, openId }) => changes.find(({ id }) => id === openId))
  return change && !change.putBack ? <ChangeDialog key={change.id} change={change} /> : null
}
