import { GitBranch } from 'lucide-react'
import { useCallback, useId, useState, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { changeDraft, draftOf, NO_MESSAGE } from '../composer/drafts.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { goOnIn } from './actions.ts'
import { Doing, Failure, inBrief } from './DialogParts.tsx'
import styles from './dialogs.module.css'
import { closeDialog } from './dialogs.ts'
import { useTask } from './use-task.ts'

export function NewWorktreeDialog(props: { threadId: string; projectId: string }): ReactElement {
  const { threadId, projectId } = props
  const { value, error, reload } = useLoad(
    useCallback(
      () => call('worktrees.offer', { projectId, about: draftOf(threadId).text }),
      [projectId, threadId],
    ),
  )
  const offer = value && 'branch' in value ? value : undefined
  const saved = useWorkspace(({ projects }) => projects[projectId]?.settings.setupCommand ?? '')
  const [typed, setTyped] = useState<string>()
  const [command, setCommand] = useState(saved)
  const { doing, failure, perform } = useTask()
  const formId = useId()
  const branch = typed ?? offer?.branch ?? ''

  async function create(): Promise<void> {
    const setupCommand = command.trim()
    if (setupCommand !== saved) {
      await call('projects.updateSettings', { projectId, patch: { setupCommand } })
    }
    const thread = await call('worktrees.create', { threadId, branch })
    changeDraft(threadId, NO_MESSAGE)
    closeDialog()
    goOnIn(thread)
  }

  const footer = (
    <>
      <Doing what={doing} />
      <Button disabled={doing !== null} onClick={closeDialog}>
        Cancel
      </Button>
      <Button
        variant="primary"
        type="submit"
        form={formId}
        disabled={!offer || !branch.trim() || doing !== null}
      >
        Make the worktree
      </Button>
    </>
  )
  return (
    <Dialog
      title="Work in a new worktree"
      description={
        offer && `The thread gets its own folder and branch, from the last commit of ${offer.from}.`
      }
      width={520}
      footer={footer}
      onClose={() => doing || closeDialog()}
    >
      <Failure text={failure} />
      {error && <Failed title="The repository can't be read" message={error} onRetry={reload} />}
      {!value && !error && <Loading />}
      {value && 'refusal' in value && (
        <Empty icon={GitBranch} title="There can be no worktree here">
          A worktree starts from a commit, and {value.refusal}.
        </Empty>
      )}
      {offer && (
        <form
          id={formId}
          className={styles.body}
          onSubmit={(event) => {
            event.preventDefault()
            perform('Checking out…', create)
          }}
        >
          <label className={styles.labelled}>
            Branch
            <input
              autoFocus
              className="field"
              spellCheck={false}
              maxLength={200}
              readOnly={doing !== null}
              value={branch}
              onChange={(event) => setTyped(event.target.value)}
            />
          </label>
          <label className={styles.labelled}>
            Set-up command, for each new worktree of this project
            <input
              className="field"
              spellCheck={false}
              placeholder="For example: npm install"
              readOnly={doing !== null}
              value={command}
              onChange={(event) => setCommand(event.target.value)}
            />
          </label>
          {offer.uncommitted.total > 0 && (
            <Warning>
              <p>Uncommitted changes don&apos;t come along: {inBrief(offer.uncommitted)}.</p>
            </Warning>
          )}
          <p className={styles.note}>
            {offer.envFiles.total > 0
              ? `Copied: ${inBrief(offer.envFiles)}. A database server named there is shared with the main folder. Other ignored files are not copied.`
              : 'Ignored files, such as installed packages, are not copied.'}
          </p>
        </form>
      )}
    </Dialog>
  )
}
