import { History, Redo2, Undo2 } from 'lucide-react'
import { useCallback, type ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import { listSome } from '../../shared/history.ts'
import type { ActionItem } from '../../shared/items.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Failed } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { askToRestore, GONE, setReverted } from './commands.ts'
import { FileList } from './FileList.tsx'
import styles from './views.module.css'

function Changes({ action }: { action: ActionItem }): ReactElement {
  const { id: itemId, effect, reverted } = action
  const { value, error, reload } = useLoad(
    useCallback(() => call('edits.ofAction', { itemId }), [itemId]),
  )
  const { edit, list, outside = [] } = value ?? {}
  const isShownAbove = edit?.certain && edit.files === 1
  return (
    <section aria-label="Changes on disk" className={styles.action}>
      {error && <Failed title="What it changed didn't load" message={error} onRetry={reload} />}
      {edit && list && !isShownAbove && (
        <>
          <h3>
            {plural(edit.files, 'file')} changed{!edit.certain && ' while this ran'}
          </h3>
          <FileList
            label="Changed files"
            caption="against the file just before"
            maxHeight={420}
            {...list}
          />
        </>
      )}
      {edit?.doubt && <p className={styles.doubt}>The writer can&apos;t be told: {edit.doubt}.</p>}
      {outside.length > 0 && (
        <p className={styles.doubt}>
          Checkpoints don&apos;t cover {listSome(outside)}, so Belay can&apos;t take that back.
        </p>
      )}
      {edit === null && effect && <p className="dim">{GONE}</p>}
      <div className={styles.buttons}>
        {edit && (
          <Button icon={reverted ? Redo2 : Undo2} onClick={() => setReverted(itemId, !reverted)}>
            {reverted ? 'Undo revert' : 'Revert'}
          </Button>
        )}
        <Button icon={History} onClick={() => askToRestore(itemId)}>
          Restore files to before this action
        </Button>
      </div>
    </section>
  )
}

/** What an action changed on disk, and the ways to take that back. */
export function ActionHistory({ action }: { action: ActionItem }): ReactElement | null {
  const { id, checkpoint, effect } = action
  if (!checkpoint) return null
  // The key has the list load again when the action's effect is recorded.
  if ('id' in checkpoint) return <Changes key={`${id} ${effect?.files}`} action={action} />
  return (
    <p className={styles.doubt}>
      No checkpoint was saved before this action, so it can&apos;t be reverted. {checkpoint.error}
    </p>
  )
}
