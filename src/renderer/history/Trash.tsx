import { Trash2 } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import type { TrashedFile } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { attempt, showToast } from '../ui/toasts.ts'
import { useWorkspace } from '../workspace/store.ts'
import { announce } from './commands.ts'
import { FileList, FileNote } from './FileList.tsx'
import { useHistory } from './use-history.ts'
import styles from './views.module.css'
import { formatDay, formatWhen } from './when.ts'

const pick = (files: TrashedFile[]): { trashId: string; path: string }[] =>
  files.map(({ trashId, path }) => ({ trashId, path }))

interface DeleteProps {
  projectId: string
  files: TrashedFile[]
  onClose: () => void
}

function DeleteForGood({ projectId, files, onClose }: DeleteProps): ReactElement {
  const [askedOnce, setAskedOnce] = useState(false)
  const what = files.length === 1 ? files[0]?.path : plural(files.length, 'file')
  const confirm = (): void => {
    if (!askedOnce) return setAskedOnce(true)
    onClose()
    attempt(call('trash.delete', { projectId, files: pick(files) }))
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {/* A double click must not answer both questions. */}
      <Button variant="danger" onClick={({ detail }) => detail < 2 && confirm()}>
        {askedOnce ? 'Yes, delete for good' : 'Delete for good'}
      </Button>
    </>
  )
  return (
    <Dialog
      key={String(askedOnce)}
      title={askedOnce ? "Are you sure? This can't be undone." : `Delete ${what} for good?`}
      description={
        askedOnce
          ? `The Trash may hold the only copy of ${what}.`
          : 'This removes the copy in the Trash. Checkpoints from before the deletion still hold a copy, until they expire or their thread is deleted; a named checkpoint keeps it for good.'
      }
      {...{ footer, onClose }}
    />
  )
}

/** The files that agents deleted. */
export function Trash({ projectId }: { projectId: string }): ReactElement {
  const days = useWorkspace(({ settings }) => settings.safetyCheckpointDays)
  const { value, error, reload } = useHistory(
    projectId,
    useCallback(() => call('trash.list', { projectId }), [projectId]),
  )
  const [doomed, setDoomed] = useState<TrashedFile[] | null>(null)
  if (error) return <Failed title="The Trash didn't load" message={error} onRetry={reload} />
  if (!value) return <Loading />
  if (value.files.length === 0) {
    return (
      <Empty icon={Trash2} title="The Trash is empty">
        Files that an agent deletes wait here for {days} days.
      </Empty>
    )
  }

  async function bringBack(files: TrashedFile[]): Promise<void> {
    const result = await call('trash.bringBack', { projectId, files: pick(files) })
    if (result.outcome === 'done' || result.outcome === 'unrecorded') return announce(result)
    showToast('The folder has changed, so nothing was written. This is the Trash as it is now.')
    reload()
  }
  const absent = value.files.filter(({ change }) => change === 'created')
  return (
    <div className={styles.detail}>
      <div className={styles.buttons}>
        <p className={`dim ${styles.words}`}>
          Files that an agent deleted wait here for {days} days, even if its thread is deleted.
        </p>
        {absent.length > 1 && (
          <Button onClick={() => attempt(bringBack(absent))}>
            Bring back {plural(absent.length, 'file')}
          </Button>
        )}
        <Button onClick={() => setDoomed(value.files)}>Empty the Trash…</Button>
      </div>
      <FileList
        label="Deleted files"
        caption="what bringing it back would write"
        {...value}
        note={({ change, by, at, expiresAt }) => (
          <FileNote
            text={`${change === 'created' ? '' : 'another file is there now · '}${formatWhen(at)} · kept until ${formatDay(expiresAt)} · ${by}`}
            warn={change !== 'created'}
          />
        )}
        actions={(file, _, tabIndex) => (
          <>
            <Button variant="quiet" tabIndex={tabIndex} onClick={() => attempt(bringBack([file]))}>
              {file.change === 'created' ? 'Bring back' : 'Bring back in its place'}
            </Button>
            <Button variant="quiet" tabIndex={tabIndex} onClick={() => setDoomed([file])}>
              Delete…
            </Button>
          </>
        )}
      />
      {doomed && (
        <DeleteForGood projectId={projectId} files={doomed} onClose={() => setDoomed(null)} />
      )}
    </div>
  )
}
