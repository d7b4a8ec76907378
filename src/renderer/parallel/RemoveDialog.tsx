import { useCallback, useState, type ReactElement } from 'react'
import { plural, tildePath } from '../../shared/format.ts'
import type { RemovalPreview } from '../../shared/worktrees.ts'
import { call } from '../bridge.ts'
import { quoted } from '../history/RestoreRows.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { showToast } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { Doing, Failure, inBrief, Names, Tick } from './DialogParts.tsx'
import styles from './dialogs.module.css'
import { closeDialog } from './dialogs.ts'
import { useTask } from './use-task.ts'

export function RemoveDialog({ projectId }: { projectId: string }): ReactElement {
  const project = useWorkspace(({ projects }) => projects[projectId])
  const home = useWorkspace((workspace) => workspace.home)
  const hasThreads = useWorkspace(({ threads }) =>
    Object.values(threads).some((thread) => thread.projectId === projectId),
  )
  const loaded = useLoad(
    useCallback(() => call('worktrees.previewRemoval', { projectId }), [projectId]),
  )
  const { value: preview, error, reload } = loaded
  // A tick holds only for the preview that it was given to.
  const [ticked, setTicked] = useState<{ discard?: string; branch?: string }>({})
  const discards = preview !== undefined && ticked.discard === preview.version
  const deleteUnmerged = preview !== undefined && ticked.branch === preview.version
  const tick = (name: keyof typeof ticked) => (checked: boolean) =>
    setTicked({ ...ticked, [name]: checked ? preview?.version : undefined })
  const { doing, failure, perform } = useTask()
  const busy = preview?.busy.map(({ title }) => title) ?? []

  async function remove({ version }: RemovalPreview): Promise<void> {
    const discard = discards || deleteUnmerged ? version : undefined
    const result = await call('worktrees.remove', { projectId, discard, deleteUnmerged })
    if (result.outcome === 'kept') {
      reload()
      throw new Error('Its work changed after that preview, so nothing was removed. Look again.')
    }
    closeDialog()
    showToast(result.text)
  }

  const footer = (
    <>
      <Doing what={doing} />
      <Button disabled={!!doing} onClick={closeDialog}>
        Keep it
      </Button>
      <Button
        variant="danger"
        disabled={!preview || !!doing || (preview.losesWork && !discards)}
        onClick={() => preview && perform('Removing…', () => remove(preview))}
      >
        Remove the worktree
      </Button>
    </>
  )
  return (
    <Dialog
      title={`Remove the worktree ${project?.worktree?.branch}?`}
      description={`${tildePath(project?.folder ?? '', home)} will be deleted. ${hasThreads ? 'Its threads can still be read.' : 'No thread uses it any more.'}`}
      width={580}
      footer={footer}
      onClose={() => doing || closeDialog()}
    >
      <Failure text={failure} />
      {error && <Failed title="There is no preview" message={error} onRetry={reload} />}
      {!preview && !error && <Loading label="Looking for unmerged work…" />}
      {preview && (
        <div className={styles.body}>
          {busy.length > 0 && <Warning>This stops {quoted(busy)}.</Warning>}
          {preview.doubts.map((doubt) => (
            <Warning key={doubt}>{doubt}</Warning>
          ))}
          <Names title="Uncommitted" of={preview.uncommitted} />
          <Names title="Changed .env files" of={preview.envFiles} />
          <Names title="Commits on no branch" of={preview.loose} prose />
          {preview.losesWork && (
            <Tick checked={discards} disabled={!!doing} onChange={tick('discard')}>
              Discard this work
            </Tick>
          )}
          <Names title="Not merged" of={preview.unmerged} prose />
          {preview.unmerged.total > 0 && (
            <Tick checked={deleteUnmerged} disabled={!!doing} onChange={tick('branch')}>
              Delete the branch too, with {plural(preview.unmerged.total, 'unmerged commit')}
            </Tick>
          )}
          {!preview.losesWork && preview.unmerged.total === 0 && (
            <p>It holds no unmerged work, so its branch goes too.</p>
          )}
          <p className={styles.note}>
            {preview.ignored.total > 0 && `Ignored output goes too: ${inBrief(preview.ignored)}. `}
            What checkpoints cover is saved in a safety checkpoint first.
          </p>
        </div>
      )}
    </Dialog>
  )
}
