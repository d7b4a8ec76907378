import type { KeyboardEvent } from 'react'
import type { ActionItem } from '../../shared/items.ts'
import { call } from '../bridge.ts'
import type { Slot } from '../conversation/item-window.ts'
import { useRowStates } from '../conversation/row-state.ts'
import { isKeyFor } from '../shortcuts/keys.ts'
import { isTextField } from '../ui/fields.ts'
import { attempt } from '../ui/toasts.ts'
import { showThread } from '../workspace/navigation.ts'
import { inspectAction, useInspector } from './store.ts'

const SCAN_SIZE = 100

type Direction = 1 | -1

const loadAction = async (actionId: string): Promise<ActionItem> =>
  (await call('actions.detail', { actionId })).action

const showsSteps = (action: ActionItem): boolean =>
  action.childCount > 0 && useRowStates.getState()[action.id]?.open === true

/** The nearest action past a slot, among its siblings. */
async function sibling(
  threadId: string,
  { parentId, position }: Slot,
  direction: Direction,
): Promise<ActionItem | undefined> {
  for (let edge = position; ; edge += direction * SCAN_SIZE) {
    const from = direction > 0 ? edge + 1 : Math.max(0, edge - SCAN_SIZE)
    const limit = direction > 0 ? SCAN_SIZE : Math.max(0, edge - from)
    const { items } = await call('items.page', {
      threadId,
      parentId: parentId ?? undefined,
      from,
      limit,
    })
    const found = items.filter((item) => item.type === 'action').at(direction > 0 ? 0 : -1)
    if (found || items.length < SCAN_SIZE) return found
  }
}

async function lastWithin(threadId: string, action: ActionItem): Promise<ActionItem> {
  const last =
    showsSteps(action) &&
    (await sibling(threadId, { parentId: action.id, position: action.childCount }, -1))
  return last ? lastWithin(threadId, last) : action
}

async function above(threadId: string, action: ActionItem): Promise<ActionItem | undefined> {
  const before = await sibling(threadId, action, -1)
  if (before) return lastWithin(threadId, before)
  return action.parentId ? loadAction(action.parentId) : undefined
}

async function below(
  threadId: string,
  action: ActionItem,
  enter = true,
): Promise<ActionItem | undefined> {
  const child =
    enter &&
    showsSteps(action) &&
    (await sibling(threadId, { parentId: action.id, position: -1 }, 1))
  const next = child || (await sibling(threadId, action, 1))
  return (
    next ??
    (action.parentId ? below(threadId, await loadAction(action.parentId), false) : undefined)
  )
}

async function step(
  threadId: string,
  actionId: string | undefined,
  direction: Direction,
): Promise<void> {
  if (!actionId) return
  const next = await (direction > 0 ? below : above)(threadId, await loadAction(actionId))
  if (!next) return
  inspectAction(threadId, next.id)
  showThread(threadId, { itemId: next.id })
}

const usesArrowKeys = (target: EventTarget): boolean =>
  isTextField(target) ||
  (target instanceof Element && getComputedStyle(target).overflowY === 'auto')

let steps: Promise<unknown> = Promise.resolve()
let stepping = 0

/** Up and down select the action drawn above or below this one, also in open subtask cards. */
export function stepOnArrowKey(
  event: KeyboardEvent<HTMLElement>,
  threadId: string,
  actionId: string | undefined,
): void {
  const direction = isKeyFor('next-action', event.nativeEvent)
    ? 1
    : isKeyFor('previous-action', event.nativeEvent) && -1
  if (!direction || event.defaultPrevented || usesArrowKeys(event.target)) return
  event.preventDefault()
  // What has the focus inside is about to be replaced.
  event.currentTarget.focus({ preventScroll: true })
  if (event.repeat && stepping > 0) return
  // Quick presses each go on from where the one before ended.
  const queued = stepping++ > 0
  const taken = steps.then(() =>
    step(threadId, queued ? useInspector.getState().selected[threadId] : actionId, direction),
  )
  attempt(taken)
  steps = Promise.allSettled([taken]).then(() => (stepping -= 1))
}
