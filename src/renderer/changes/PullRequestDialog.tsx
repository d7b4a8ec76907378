import { useCallback, type ReactElement } from 'react'
import { branchLabel, type RepositoryState } from '../../shared/changes.ts'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { createKept } from '../ui/storage.ts'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import styles from './Changes.module.css'
import { openPullRequest, push, useIsRunning } from './commands.ts'
import { CommandStatus } from './CommandStatus.tsx'

interface Wording {
  title: string
  body: string
  draft: boolean
}

/** What the person has typed for each project and branch, until its pull request is opened. */
const useTyped = createKept<Record<string, Wording | undefined>>('pull-request-text', {})

function Fields(props: { wording: Wording; onChange: (next: Wording) => void }): ReactElement {
  const { wording, onChange } = props
  return (
    <>
      <input
        autoFocus
        className="field"
        aria-label="Title"
        placeholder="Title"
        value={wording.title}
        onChange={(event) => onChange({ ...wording, title: event.target.value })}
      />
      <textarea
        className="field"
        aria-label="Description"
        placeholder="Description"
        rows={7}
        value={wording.body}
        onChange={(event) => onChange({ ...wording, body: event.target.value })}
      />
      <label className={styles.bar}>
        <input
          type="checkbox"
          checked={wording.draft}
          onChange={(event) => onChange({ ...wording, draft: event.target.checked })}
        />
        Open as a draft
      </label>
    </>
  )
}

interface PullRequestDialogProps {
  /** Given if the branch has to be pushed first. */
  pushTo: RepositoryState['push']
  onClose: () => void
}

export function PullRequestDialog({ pushTo, onClose }: PullRequestDialogProps): ReactElement {
  const { projectId } = useThread()
  const isRunning = useIsRunning(projectId)
  const loaded = useLoad(
    useCallback(() => call('repository.planPullRequest', { projectId }), [projectId]),
  )
  const { value: plan, error, reload } = loaded
  const key = `${projectId}/${plan?.head}`
  const typed = useTyped((all) => all[key])
  const wording = typed ?? { title: plan?.title ?? '', body: plan?.body ?? '', draft: false }

  const afterPush = async (open: () => Promise<boolean>): Promise<void> => {
    if ((pushTo && !(await push(projectId, pushTo))) || !(await open())) return
    useTyped.setState({ [key]: undefined })
    onClose()
  }
  const compare = (url: string): void =>
    attempt(afterPush(() => call('desktop.openLink', { url }).then(() => true)))
  const create = (): void => attempt(afterPush(() => openPullRequest({ projectId, ...wording })))

  const url = plan?.compareUrl
  const footer = (
    <>
      <Button onClick={onClose}>Close</Button>
      {url && (
        <Button
          variant={plan.hasGh ? 'secondary' : 'primary'}
          disabled={isRunning}
          onClick={() => compare(url)}
        >
          Open the compare page
        </Button>
      )}
      {url && plan.hasGh && (
        <Button variant="primary" disabled={isRunning || !wording.title.trim()} onClick={create}>
          Open pull request
        </Button>
      )}
    </>
  )
  const first = pushTo && url ? ` The branch is pushed to ${branchLabel(pushTo)} first.` : ''
  const description = plan && `From ${plan.head} into ${plan.base}.${first}`
  return (
    <Dialog title="Open a pull request" width={520} {...{ description, footer, onClose }}>
      <div className={styles.form}>
        {error && <Failed title="No pull request can be opened" message={error} onRetry={reload} />}
        {!plan && !error && <Loading />}
        {plan && !url && <p>The remote is a folder, which takes no pull requests.</p>}
        {url && !plan.hasGh && <p>gh is not installed, so you write it on the host’s own page.</p>}
        {url && plan.hasGh && (
          <Fields wording={wording} onChange={(next) => useTyped.setState({ [key]: next })} />
        )}
        <CommandStatus />
      </div>
    </Dialog>
  )
}
