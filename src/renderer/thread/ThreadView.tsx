import { lazy, useDeferredValue, useMemo, type ReactElement } from 'react'
import { Composer } from '../composer/Composer.tsx'
import { addToDraft } from '../composer/drafts.ts'
import { focusMessageBox } from '../composer/focus.ts'
import { Conversation } from '../conversation/Conversation.tsx'
import { ImportedBar } from '../imports/ImportedBar.tsx'
import { Inspector } from '../inspector/Inspector.tsx'
import { useInspector } from '../inspector/store.ts'
import { useWorktree } from '../parallel/use-worktree.ts'
import { WorktreeBar } from '../parallel/WorktreeBar.tsx'
import { useRescuedDrafts } from '../requests/use-rescued-drafts.ts'
import { useFollowReview } from '../review/store.ts'
import { TerminalPane } from '../terminal/TerminalPane.tsx'
import { TourGuide } from '../tour/TourGuide.tsx'
import { useDevice } from '../ui/device.ts'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { useSettled } from '../ui/settled.ts'
import { Split } from '../ui/Split.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { FolderBar } from '../workspace/FolderBar.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { ThreadContext, type OpenThread } from './context.ts'
import styles from './Thread.module.css'
import { ThreadHeader } from './ThreadHeader.tsx'
import { useLiveState } from './use-live-state.ts'

const Sheet = lazy(async () => ({ default: (await import('../browser/Sheet.tsx')).Sheet }))

export function ThreadView({ threadId }: { threadId: string }): ReactElement {
  const { state, error, retry } = useLiveState(threadId)
  const projectId = useWorkspace(({ threads }) => threads[threadId]?.projectId ?? '')
  const folder = useWorkspace(({ projects }) => projects[projectId]?.folder)
  const agentName = useWorkspace(
    ({ threads, agents }) => agents[threads[threadId]?.agentId ?? '']?.name ?? 'The agent',
  )
  const thread = useMemo((): OpenThread | null => {
    if (!state || folder === undefined) return null
    const compose: OpenThread['compose'] = (message) => {
      addToDraft(threadId, message)
      if (useDevice.getState().phone) useInspector.setState({ open: false })
      focusMessageBox()
    }
    return { threadId, projectId, folder, agentName, state, compose }
  }, [threadId, projectId, folder, agentName, state])

  if (error)
    return <Failed title="The thread could not be opened" message={error} onRetry={retry} />
  if (!thread) return <Loading />
  return (
    <ThreadContext value={thread}>
      <Columns />
    </ThreadContext>
  )
}

function Columns(): ReactElement {
  useFollowReview()
  useRescuedDrafts()
  const hasFolder = !useWorktree()?.gone
  const open = useInspector((inspector) => inspector.open)
  // At a start, the message box comes first.
  const hasContent = useDeferredValue(true, useSettled.getState())
  const Frame = useDevice(({ phone }) => phone) ? Sheet : Split
  const usual = (): number => Math.min(452, Math.round(window.innerWidth * 0.3))
  const inspector = (
    <div className={styles.inspector}>
      <ErrorBoundary what="The inspector">{hasContent && <Inspector />}</ErrorBoundary>
    </div>
  )
  return (
    <Frame
      name="inspector"
      side="right"
      widths={{ usual, min: 250, max: 1100, rest: 388 }}
      pane={open ? inspector : null}
    >
      <div className={styles.middle} data-inspector={open ? 'open' : 'closed'}>
        <ThreadHeader />
        <ImportedBar />
        <TourGuide />

        <div className={styles.conversation}>
          <ErrorBoundary what="The conversation">
            <Conversation />
          </ErrorBoundary>
        </div>
        <FolderBar />
        <WorktreeBar />
        {hasFolder && <Composer />}
        {hasFolder && <TerminalPane />}
      </div>
    </Frame>
  )
}
