import { useCallback, useState, type ReactElement } from 'react'
import type { Confirmation, ConfirmationPreview } from '../../shared/contract/outside.ts'
import { messageOf } from '../../shared/errors.ts'
import { plural } from '../../shared/format.ts'
import { call } from '../bridge.ts'
import styles from '../history/dialogs.module.css'
import { FileList } from '../history/FileList.tsx'
import { choiceOf, confirmLabel, type Ticks } from '../history/restore-choice.ts'
import { RestoreNotes } from '../history/RestoreNotes.tsx'
import { quoted, RestoreRows } from '../history/RestoreRows.tsx'
import { revealInvisible } from '../../shared/invisible.ts'
import { formatWhen } from '../history/when.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { showToast } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { openConfirmation, useConfirmations } from './confirmations.ts'

const STALE = 'The folder changed meanwhile, so nothing was written. This is what would change now.'

const close = (): void => openConfirmation(null)

function Deletion({
  preview,
}: {
  preview: ConfirmationPreview & { type: 'delete' }
}): ReactElement {
  const { listId, files } = preview
  return (
    <>
      <FileList
        label="Files to delete"
        caption="what would be deleted"
        maxHeight={440}
        {...{ listId, files }}
      />
      <p className={styles.notes}>
        Nothing goes to the Trash. A safety checkpoint is saved first, so you can undo this.
      </p>
    </>
  )
}

export function ConfirmationDialog({ confirmation }: { confirmation: Confirmation }): ReactElement {
  const { id: confirmationId, type, keyName, projectId, title } = confirmation
  const project = useWorkspace(({ projects }) => projects[projectId]?.name)
  const isWaiting = useConfirmations(({ waiting }) =>
    waiting.some(({ id }) => id === confirmationId),
  )
  const loaded = useLoad(
    useCallback(() => call('confirmations.preview', { confirmationId }), [confirmationId]),
  )
  const [outdated, setOutdated] = useState<ConfirmationPreview>()
  const [ticks, setTicks] = useState<Ticks>(new Map())
  const [isBusy, setBusy] = useState(false)
  const [setback, setSetback] = useState<{ text: string; failed: boolean }>()
  const preview = loaded.value === outdated ? undefined : loaded.value
  const restoring = preview?.type === 'restore' ? preview : undefined
  const { files, databases } = choiceOf(restoring, 'everything', ticks)
  const working = restoring?.busy.map((thread) => thread.title) ?? []

  const previewAgain = (): void => {
    setOutdated(loaded.value)
    loaded.reload()
  }
  const run = (work: () => Promise<void>) => (): void => {
    setBusy(true)
    setSetback(undefined)
    work()
      .catch((error: unknown) => setSetback({ text: messageOf(error), failed: true }))
      .finally(() => setBusy(false))
  }
  const deny = run(() => call('confirmations.deny', { confirmationId }).then(close))
  const stopThreads = run(() => call('restore.stopThreads', { projectId }).then(previewAgain))
  const allow = run(async () => {
    const answer = {
      confirmationId,
      previewId: preview?.id ?? '',
      ...(restoring && { files, databases }),
    }
    const { outcome, problems } = await call('confirmations.allow', answer)
    for (const problem of problems) {
      showToast(`The database was not put back. ${problem}`, { tone: 'error' })
    }
    if (outcome === 'done') return close()
    if (outcome === 'stale') setSetback({ text: STALE, failed: false })
    previewAgain()
  })

  const isOver = !isWaiting && !isBusy
  const canAllow = restoring
    ? working.length === 0 && files.length + databases.length > 0
    : !!preview
  const footer = isOver ? (
    <Button onClick={close}>Close</Button>
  ) : (
    <>
      {/* First, so that it has the focus and a stray key answers nothing. */}
      <Button onClick={close}>Later</Button>
      <Button disabled={isBusy} onClick={deny}>
        Deny
      </Button>
      <Button
        variant={type === 'delete' ? 'danger' : 'primary'}
        disabled={isBusy || !canAllow}
        onClick={allow}
      >
        {type === 'delete'
          ? `Delete ${preview ? `${plural(preview.files.length, 'file')} ` : ''}for good`
          : confirmLabel(files.length, databases.length)}
      </Button>
    </>
  )
  return (
    <Dialog
      title={`${revealInvisible(title)}?`}
      description={`The key “${keyName}” asks for this in ${project}.${restoring ? ` The checkpoint is from ${formatWhen(restoring.at)}.` : ''}`}
      width={640}
      footer={footer}
      onClose={close}
    >
      {setback && <Warning failed={setback.failed}>{setback.text}</Warning>}
      {isOver && !setback?.failed && (
        <p role="status">This is no longer waiting. It was withdrawn, or answered elsewhere.</p>
      )}
      {!isOver && (
        <>
          {loaded.error && (
            <Failed title="There is no preview" message={loaded.error} onRetry={loaded.reload} />
          )}
          {!preview && !loaded.error && <Loading label="Comparing" />}
          {working.length > 0 && (
            <Warning>
              <p>
                {quoted(working)} {working.length > 1 ? 'are' : 'is'} working in this folder, and
                must stop before files can go back.
              </p>
              <Button disabled={isBusy} onClick={stopThreads}>
                Stop {working.length > 1 ? 'them' : 'it'} first
              </Button>
            </Warning>
          )}
          {preview?.type === 'delete' && <Deletion preview={preview} />}
          {restoring && restoring.files.length + restoring.databases.length === 0 && (
            <p>Everything that this checkpoint covers is as it was then.</p>
          )}
          {restoring && restoring.files.length + restoring.databases.length > 0 && (
            <>
              <RestoreRows
                {...{ preview: restoring, scope: 'everything', ticks, disabled: isBusy }}
                onTick={(key, ticked) => setTicks(new Map(ticks).set(key, ticked))}
              />
              <RestoreNotes preview={restoring} />
            </>
          )}
        </>
      )}
    </Dialog>
  )
}
