import { Check, Minus, Plus, Undo2, type LucideIcon } from 'lucide-react'
import type { MouseEvent } from 'react'
import type { GroupName, Selection } from '../../shared/changes.ts'
import { call } from '../bridge.ts'
import { announce } from '../history/commands.ts'
import type { OpenThread } from '../thread/context.ts'
import { attempt } from '../ui/toasts.ts'
import { refresh } from './use-live.ts'

/** Something to do to a group, a file or a hunk. */
export interface Action {
  verb: string
  icon: LucideIcon
  run: (thread: OpenThread, selection: Selection) => Promise<void>
}

export const DISCARD: Action = {
  verb: 'Discard',
  icon: Undo2,
  run: ({ threadId }, selection) =>
    call('repository.discard', { threadId, selection }).then(announce),
}

const stageFrom =
  (group: 'unstaged' | 'conflicted'): Action['run'] =>
  ({ projectId }, selection) =>
    call('repository.stage', { projectId, group, selection })

export const ACTIONS: Record<GroupName, Action[]> = {
  conflicted: [{ verb: 'Mark resolved', icon: Check, run: stageFrom('conflicted') }],
  staged: [
    {
      verb: 'Unstage',
      icon: Minus,
      run: ({ projectId }, selection) => call('repository.unstage', { projectId, selection }),
    },
  ],
  unstaged: [DISCARD, { verb: 'Stage', icon: Plus, run: stageFrom('unstaged') }],
  branch: [],
  turn: [],
  thread: [],
}

const underWay = new Set<string>()

/** A button's click handler. */
export const pressing =
  (action: Action, thread: OpenThread, selection: Selection) =>
  (event: MouseEvent): void => {
    const key = JSON.stringify([thread.projectId, action.verb, selection])
    // The second half of a double click may land on whatever has moved up meanwhile.
    if (underWay.has(key) || (action === DISCARD && event.detail > 1)) return
    underWay.add(key)
    const settle = (): void => {
      underWay.delete(key)
      refresh()
    }
    attempt(action.run(thread, selection).finally(settle))
  }
