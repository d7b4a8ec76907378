import type { Input } from '../../shared/contract/index.ts'
import type { Done, RevertOutcome, RevertTarget, Unrecorded } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { attempt, showToast } from '../ui/toasts.ts'
import { openDialog } from './dialogs.ts'

/** One toast for all steps, so that its "Undo" always means the latest. */
const STEP_TOAST = 'history-step'

export const GONE = 'This edit has dropped out of history, so it can no longer be reverted.'

/** Opens the restore dialog for a message, a turn that the agent started, or an action. */
export function askToRestore(itemId: string): void {
  openDialog({ type: 'restore', target: { itemId } })
}

export function askToRestoreCheckpoint(checkpointId: string, path?: string): void {
  const target = path === undefined ? { checkpointId } : { checkpointId, path }
  openDialog({ type: 'restore', target })
}

/** Says what a restore or a revert did, and offers to take it back. */
export function announce(result: Done | Unrecorded): void {
  if (result.outcome === 'unrecorded') {
    const text = `The files were changed on disk, but Belay could not record that, so its lists may be out of date. ${result.cause}`
    const actions = [{ label: 'Undo…', run: () => askToRestoreCheckpoint(result.undo) }]
    return showToast(text, { key: STEP_TOAST, tone: 'error', actions })
  }
  const { text, editId, problems } = result
  const label = text.startsWith('Undid') ? 'Redo' : 'Undo'
  const actions = [{ label, run: () => revert({ editIds: [editId] }, true) }]
  showToast(text, { key: STEP_TOAST, actions })
  for (const problem of problems) {
    showToast(`The database was not put back. ${problem}`, { tone: 'error' })
  }
}

function settle(send: (confirmed: boolean) => Promise<RevertOutcome>, confirmed = false): void {
  const show = (result: RevertOutcome): void => {
    switch (result.outcome) {
      case 'done':
      case 'unrecorded':
        return announce(result)
      case 'conflict':
        return openDialog({ type: 'conflict', result })
      case 'unsure':
        return openDialog({ type: 'unsure', result, confirm: () => settle(send, true) })
      case 'gone':
        return showToast(GONE, { tone: 'error' })
      case 'failed':
        return showToast(`The revert failed. ${result.cause}`, { tone: 'error' })
      case 'nothing':
        return showToast(result.text, { key: STEP_TOAST })
    }
  }
  attempt(send(confirmed).then(show))
}

export function revert(target: RevertTarget, reverted: boolean): void {
  settle((confirmed) => call('edits.setReverted', { target, reverted, confirmed }))
}

/** Reverts an action or, given its closing line, a whole turn; or undoes that. */
export function setReverted(itemId: string, reverted: boolean): void {
  revert({ itemId }, reverted)
}

export function step(within: Input<'edits.step'>['within'], direction: 'undo' | 'redo'): void {
  settle((confirmed) => call('edits.step', { within, direction, confirmed }))
}
