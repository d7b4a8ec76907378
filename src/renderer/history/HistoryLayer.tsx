import { useEffect, type ReactElement } from 'react'
import { on } from '../bridge.ts'
import { useIsImportShown } from '../imports/being-imported.ts'
import { useCommand } from '../shortcuts/registry.ts'
import { isTyping } from '../shortcuts/typing.ts'
import { Button } from '../ui/Button.tsx'
import { Spinner } from '../ui/Status.tsx'
import { useNavigation } from '../workspace/navigation.ts'
import { step } from './commands.ts'
import { useHistoryDialog } from './dialogs.ts'
import styles from './dialogs.module.css'
import { toastEdit } from './edit-toasts.ts'
import { EditDialog } from './EditDialog.tsx'
import { cancelWork, describeProgress, isDialogWork, useWorks } from './progress.ts'
import { RestoreDialog } from './RestoreDialog.tsx'
import { ConflictDialog, UnsureDialog } from './RevertDialogs.tsx'

/** Undo and redo are history's only outside text fields, and with edits on screen. */
function useStep(direction: 'undo' | 'redo'): void {
  const view = useNavigation((navigation) => navigation.view)
  const within =
    view.type === 'thread'
      ? { threadId: view.threadId }
      : view.type === 'activity' && { projectId: view.projectId }
  useCommand(
    direction,
    () => within && step(within, direction),
    (focused) => within !== false && !isTyping(focused),
  )
}

function LongWork(): ReactElement | null {
  const isImportShown = useIsImportShown()
  const work = useWorks(({ works }) =>
    works.find((one) => !isDialogWork(one) && !(isImportShown && one.phase === 'importing')),
  )
  if (!work) return null
  return (
    <div className={styles.work}>
      <Spinner />
      <span role="progressbar" aria-label={work.label} aria-valuetext={describeProgress(work)}>
        {describeProgress(work)}
      </span>
      {work.cancellable && (
        <Button variant="quiet" onClick={() => cancelWork(work.workId)}>
          Cancel
        </Button>
      )}
    </div>
  )
}

export function HistoryLayer(): ReactElement {
  const dialog = useHistoryDialog((state) => state.dialog)
  useEffect(() => on('history.edit', toastEdit), [])
  useStep('undo')
  useStep('redo')
  return (
    <>
      <LongWork />
      {dialog?.type === 'restore' && (
        <RestoreDialog key={JSON.stringify(dialog.target)} target={dialog.target} />
      )}
      {dialog?.type === 'edit' && <EditDialog edit={dialog.edit} />}
      {dialog?.type === 'conflict' && <ConflictDialog {...dialog} />}
      {dialog?.type === 'unsure' && <UnsureDialog {...dialog} />}
    </>
  )
}
