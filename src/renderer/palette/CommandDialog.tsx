import { useId, useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { plural, tildePath } from '../../shared/format.ts'
import { call } from '../bridge.ts'
import { NameDialog } from '../history/NameDialog.tsx'
import { cancelWork } from '../history/progress.ts'
import { offerToRemoveIfUnused } from '../parallel/actions.ts'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { showToast } from '../ui/toasts.ts'
import { Warning } from '../ui/Warning.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { closeOverlay, type Overlay } from './store.ts'

const titleOf = (threadId: string): string => useWorkspace.getState().threads[threadId]?.title ?? ''

async function deleteThread(threadId: string): Promise<void> {
  const projectId = useWorkspace.getState().threads[threadId]?.projectId
  await call('threads.delete', { threadId })
  if (projectId) offerToRemoveIfUnused(projectId)
}

function Rename({ threadId }: { threadId: string }): ReactElement {
  const formId = useId()
  const [title, setTitle] = useState(() => titleOf(threadId))
  const [error, setError] = useState<string>()
  const footer = (
    <>
      <Button onClick={closeOverlay}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId} disabled={!title.trim()}>
        Rename
      </Button>
    </>
  )
  return (
    <Dialog title="Rename this thread" footer={footer} onClose={closeOverlay}>
      <form
        id={formId}
        onSubmit={(event) => {
          event.preventDefault()
          call('threads.rename', { threadId, title }).then(closeOverlay, (cause: unknown) =>
            setError(messageOf(cause)),
          )
        }}
      >
        <input
          className="field"
          aria-label="Thread name"
          maxLength={200}
          value={title}
          onChange={({ target }) => setTitle(target.value)}
        />
      </form>
      {error && <Warning failed>{error}</Warning>}
    </Dialog>
  )
}

function SaveCheckpoint({ projectId }: { projectId: string }): ReactElement {
  const [workId] = useState(() => crypto.randomUUID())
  async function save(name: string | null): Promise<void> {
    const { problems } = await call('checkpoints.save', {
      projectId,
      workId,
      name: name ?? undefined,
    })
    if (problems.length === 0) showToast('Saved a checkpoint.')
    for (const problem of problems) {
      showToast(`The files were saved, but not the database. ${problem}`, { tone: 'error' })
    }
  }
  const close = (): void => {
    cancelWork(workId)
    closeOverlay()
  }
  return <NameDialog title="Save a checkpoint" name="" save={save} onClose={close} />
}

function RemoveProject({ projectId }: { projectId: string }): ReactElement {
  const { projects, home, settings } = useWorkspace()
  const { name = '', folder = '' } = projects[projectId] ?? {}
  const hasWorktrees = Object.values(projects).some(
    ({ worktree }) => worktree?.parentId === projectId && !worktree.gone,
  )
  return (
    <Confirm
      title={`Remove ${name} from Belay?`}
      description={`Its threads stop. The files in ${tildePath(folder, home)} are not touched. For ${plural(settings.removedProjectDays, 'day')} you can bring it back from Settings; then its threads and checkpoints are deleted${hasWorktrees ? ', but not before you have removed its worktrees, also in Settings' : ''}.`}
      verb="Remove project"
      run={() => call('projects.remove', { projectId })}
      onClose={closeOverlay}
    />
  )
}

/** Asks for what a command needs: a name, or a yes. */
export function CommandDialog(
  overlay: Exclude<Overlay, { type: 'palette' | 'shortcuts' | 'file-history' }>,
): ReactElement {
  switch (overlay.type) {
    case 'rename':
      return <Rename threadId={overlay.threadId} />
    case 'delete':
      return (
        <Confirm
          title="Delete this thread?"
          description={`“${titleOf(overlay.threadId)}” is deleted for good, and its checkpoints go too. Your files stay as they are now.`}
          verb="Delete thread"
          run={() => deleteThread(overlay.threadId)}
          onClose={closeOverlay}
        />
      )
    case 'save-checkpoint':
      return <SaveCheckpoint projectId={overlay.projectId} />
    case 'remove-project':
      return <RemoveProject projectId={overlay.projectId} />
  }
}
