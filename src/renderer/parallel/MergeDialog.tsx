import { CircleCheck } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import { firstLine, plural } from '../../shared/format.ts'
import type { MergeObstacle, MergePreview } from '../../shared/worktrees.ts'
import { call } from '../bridge.ts'
import { quoted } from '../history/RestoreRows.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { attempt, showToast } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { showThread } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import { Doing, Failure, inBrief, Names, Tick } from './DialogParts.tsx'
import styles from './dialogs.module.css'
import { closeDialog, openDialog } from './dialogs.ts'
import { useTask } from './use-task.ts'

const MERGING = 'Merging…'
const STALE = 'Something changed after that preview, so nothing was merged. This is how it is now.'
const FAILED = { commit: 'The commit failed, so nothing was merged.', merge: 'Git did not merge.' }

function Obstacle({ obstacle }: { obstacle: MergeObstacle }): ReactElement {
  if (obstacle.type === 'state') return <Warning>{obstacle.text}</Warning>
  const [title, text] =
    obstacle.type === 'conflict'
      ? ['In conflict', 'Both branches changed the same parts. The main folder is untouched.']
      : [
          'Uncommitted in the main folder',
          'The merge would overwrite work in the main folder. Commit it or move it first.',
        ]
  return (
    <>
      <Warning>{text}</Warning>
      <Names title={title} of={obstacle.files} />
    </>
  )
}

export function MergeDialog(props: { threadId: string; projectId: string }): ReactElement {
  const { threadId, projectId } = props
  const worktree = useWorkspace(({ projects }) => projects[projectId]?.worktree)
  const thread = useWorkspace(({ threads }) => threads[threadId])
  const agentName = useWorkspace(({ agents }) => agents[thread?.agentId ?? '']?.name ?? 'the agent')
  const loaded = useLoad(
    useCallback(() => call('worktrees.previewMerge', { projectId }), [projectId]),
  )
  const { value: preview, error, reload } = loaded
  const [wantsCommit, setWantsCommit] = useState(false)
  const [message, setMessage] = useState(thread?.empty ? '' : firstLine(thread?.title ?? ''))
  const { doing, failure, perform } = useTask()
  const commits = wantsCommit && (preview?.uncommitted.total ?? 0) > 0
  const obstacle = preview?.obstacle
  const busy = preview?.busy.map(({ title }) => title) ?? []
  const isEmpty = preview?.commits.total === 0 && preview.uncommitted.total === 0
  // A commit may take away a conflict, and it has to come before the agent's own merge anyway.
  const isReady = commits
    ? message.trim() !== '' && obstacle?.type !== 'state'
    : !obstacle && (preview?.commits.total ?? 0) > 0

  async function merge({ version }: MergePreview): Promise<void> {
    const commitMessage = commits ? message : undefined
    const result = await call('worktrees.merge', { projectId, version, commitMessage }).catch(
      (cause: unknown) => {
        reload()
        throw cause
      },
    )
    if (result.outcome === 'merged') {
      closeDialog()
      const run = (): void => openDialog({ type: 'remove', projectId })
      return showToast(result.text, { actions: [{ label: 'Remove the worktree…', run }] })
    }
    reload()
    if (result.outcome === 'stale') throw new Error(STALE)
    if (result.outcome === 'failed') throw new Error(`${FAILED[result.step]}\n${result.output}`)
    if (result.committed) throw new Error('The work is committed in the worktree, but not merged.')
  }

  async function stopThreads(): Promise<void> {
    const ids = [projectId, worktree?.parentId ?? projectId]
    await Promise.all(ids.map((id) => call('restore.stopThreads', { projectId: id })))
    reload()
  }

  async function resolve(): Promise<void> {
    await call('worktrees.resolve', { threadId })
    closeDialog()
    showThread(threadId)
  }

  // It stays open to say how a merge that was under way has ended.
  const cancel = (): void =>
    doing === MERGING ? attempt(call('worktrees.cancelMerge', { projectId })) : closeDialog()
  const footer = (
    <>
      <Doing what={doing} />
      <Button onClick={cancel}>Cancel</Button>
      {obstacle?.type === 'conflict' && !commits ? (
        <Button variant="primary" disabled={!!doing} onClick={() => perform('Asking…', resolve)}>
          Have {agentName} resolve it in the worktree
        </Button>
      ) : (
        <Button
          variant="primary"
          disabled={!isReady || !!doing || busy.length > 0}
          onClick={() => preview && perform(MERGING, () => merge(preview))}
        >
          {commits ? 'Commit and merge' : 'Merge'}
        </Button>
      )}
    </>
  )
  return (
    <Dialog
      title={`Merge ${worktree?.branch} ${preview?.into ? `into ${preview.into}` : 'back'}?`}
      width={580}
      footer={footer}
      onClose={cancel}
    >
      <Failure text={failure} />
      {error && <Failed title="There is no preview" message={error} onRetry={reload} />}
      {!preview && !error && <Loading label="Comparing…" />}
      {preview && (
        <div className={styles.body}>
          {busy.length > 0 && !isEmpty && (
            <Warning>
              <p>
                {quoted(busy)} {busy.length > 1 ? 'are' : 'is'} working in one of the two folders.
              </p>
              <Button disabled={!!doing} onClick={reload}>
                Look again
              </Button>
              <Button disabled={!!doing} onClick={() => perform('Stopping…', stopThreads)}>
                Stop {busy.length > 1 ? 'them' : 'it'}
              </Button>
            </Warning>
          )}
          {obstacle && <Obstacle obstacle={obstacle} />}
          {isEmpty && (
            <Empty icon={CircleCheck} title="There is nothing to merge">
              The main folder has all of this worktree&apos;s commits.
            </Empty>
          )}
          <Names title={plural(preview.commits.total, 'commit')} of={preview.commits} prose />
          <Names title="Uncommitted in the worktree" of={preview.uncommitted} />
          {preview.uncommitted.total > 0 && (
            <Tick checked={wantsCommit} disabled={!!doing} onChange={setWantsCommit}>
              Commit {plural(preview.uncommitted.total, 'file')} first
              {!wantsCommit && <span className="dim">Otherwise this work is not merged.</span>}
            </Tick>
          )}
          {commits && (
            <input
              aria-label="Commit message"
              placeholder="Commit message"
              className="field"
              readOnly={!!doing}
              value={message}
              onChange={(event) => setMessage(event.target.value)}
            />
          )}
          <p className={styles.note}>
            {preview.envFiles.total > 0 &&
              `Changed here, but ignored by Git and so not merged: ${inBrief(preview.envFiles)}. `}
            {!isEmpty &&
              'The main folder is saved in a checkpoint first, and its uncommitted work stays.'}
          </p>
        </div>
      )}
    </Dialog>
  )
}
