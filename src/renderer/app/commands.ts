import { useEffect } from 'react'
import { focusMessageBox, MESSAGE_BOX_ID } from '../composer/focus.ts'
import { useInspector } from '../inspector/store.ts'
import { openInstructionChange, waitingChanges } from '../instructions/store.ts'
import { openConfirmation, useConfirmations } from '../outside/confirmations.ts'
import { openPalette, showOverlay } from '../palette/store.ts'
import { lastOpenedRequest, openRequest } from '../requests/open-request.ts'
import { informMenu } from '../shortcuts/menu-state.ts'
import { movePaneFocus, togglePane, toggleSidebar } from '../shortcuts/panes.ts'
import { useCommand } from '../shortcuts/registry.ts'
import { hasOtherThread, neighbourOf } from '../shortcuts/thread-order.ts'
import { useDevice } from '../ui/device.ts'
import { attempt, showToast } from '../ui/toasts.ts'
import { openFolder, startThread } from '../workspace/actions.ts'
import { currentProjectId } from '../workspace/current-project.ts'
import { showThread, showView, useNavigation } from '../workspace/navigation.ts'
import { waitingRequests } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'

/** A confirmation has its turn after the last request, and then the round begins again. */
let isAtConfirmation = false

function openNextWaiting(): void {
  const { view } = useNavigation.getState()
  const waiting = waitingRequests(useWorkspace.getState().threads)
  const shown = waiting.findIndex(
    ({ requestId, thread }) =>
      requestId === lastOpenedRequest() && view.type === 'thread' && view.threadId === thread.id,
  )
  const next = waiting[shown + 1] ?? waiting[0]
  const [change] = waitingChanges()
  const [confirmation] = useConfirmations.getState().waiting
  // Requests and confirmations go first, because each holds up an agent.
  isAtConfirmation = !!confirmation && (!next || (!waiting[shown + 1] && !isAtConfirmation))
  if (confirmation && isAtConfirmation) openConfirmation(confirmation.id)
  else if (next) openRequest(next.thread.id, next.requestId)
  else if (change) openInstructionChange(change.id)
  else showToast('No request is waiting.')
}

function newThread(): void {
  const projectId = currentProjectId()
  attempt(projectId ? startThread(projectId).then(focusMessageBox) : openFolder())
}

const toggleInspector = (): void =>
  togglePane(() => useInspector.setState(({ open }) => ({ open: !open })))

/** The commands that belong to no one feature. */
export function useAppCommands(): void {
  const threadId = useNavigation(({ view }) => (view.type === 'thread' ? view.threadId : null))
  const hasOther = useWorkspace((workspace) => hasOtherThread(workspace, threadId))
  const hasPanes = useDevice(({ phone }) => !phone)
  const showNeighbour = (step: 1 | -1): void => {
    const next = neighbourOf(useWorkspace.getState(), threadId, step)
    if (next) showThread(next)
  }
  useCommand('search', openPalette)
  useCommand('open-folder', () => attempt(openFolder()))
  useCommand('settings', () => showView({ type: 'settings' }))
  useCommand('shortcuts', () => showOverlay({ type: 'shortcuts' }))
  useCommand('new-thread', newThread)
  useCommand('next-thread', () => showNeighbour(1), hasOther)
  useCommand('previous-thread', () => showNeighbour(-1), hasOther)
  useCommand('next-waiting', openNextWaiting)
  useCommand('sidebar', toggleSidebar, hasPanes)
  useCommand('inspector', toggleInspector, threadId !== null)
  useCommand('message-box', focusMessageBox, () => document.getElementById(MESSAGE_BOX_ID) !== null)
  useCommand('next-pane', () => movePaneFocus(1), hasPanes)
  useCommand('previous-pane', () => movePaneFocus(-1), hasPanes)
  useEffect(informMenu, [])
}
