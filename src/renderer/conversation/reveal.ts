import { useEffect } from 'react'
import type { FindHit } from '../../shared/find.ts'
import type { Item } from '../../shared/items.ts'
import { call } from '../bridge.ts'
import { currentRange } from '../find/highlights.ts'
import { useFind } from '../find/store.ts'
import { inspectAction } from '../inspector/store.ts'
import { useThread } from '../thread/context.ts'
import { attempt } from '../ui/toasts.ts'
import { useNavigation, type Target } from '../workspace/navigation.ts'
import { bringIntoView } from './bring-into-view.ts'
import { setRowState } from './row-state.ts'
import type { Scroller } from './scroller.ts'

const SCAN_SIZE = 500
export const CHILDREN_SHOWN = 30

type Place = Pick<FindHit, 'itemId' | 'position' | 'ancestors'>

async function findChild(threadId: string, parentId: string, childId: string): Promise<Item> {
  for (let from = 0; ; from += SCAN_SIZE) {
    const { items } = await call('items.page', { threadId, parentId, from, limit: SCAN_SIZE })
    if (items.length === 0) throw new Error('That part of the conversation no longer exists.')
    const child = items.find(({ id }) => id === childId)
    if (child) return child
  }
}

/** Opens the subtask cards around an item, each at the stretch that leads to it. */
async function openAncestors(
  threadId: string,
  { itemId, ancestors }: Place,
): Promise<Item | undefined> {
  let child: Item | undefined
  for (const [depth, parentId] of ancestors.entries()) {
    child = await findChild(threadId, parentId, ancestors[depth + 1] ?? itemId)
    setRowState(parentId, {
      open: true,
      firstChild: child.position - (child.position % CHILDREN_SHOWN),
    })
  }
  return child
}

const rowOf = (list: HTMLElement, itemId: string): HTMLElement | null =>
  list.querySelector(`[data-item-id="${CSS.escape(itemId)}"]`)

async function showTarget(threadId: string, scroller: Scroller, target: Target): Promise<void> {
  if ('requestId' in target) {
    const selector = `[data-request-id="${CSS.escape(target.requestId)}"]`
    scroller.follow()
    const card = document.querySelector(selector)
    if (card) bringIntoView(card)
    return
  }
  const place = { ...(await call('items.locate', target)), ...target }
  const item =
    (await openAncestors(threadId, place)) ??
    (await call('items.page', { threadId, from: place.position, limit: 1 })).items[0]
  if (item?.type === 'action') inspectAction(threadId, item.id)
  scroller.show(place.position, (list) => {
    const row = rowOf(list, target.itemId)
    // Focus that is on an action's row moves with the selection.
    if (document.activeElement?.matches('[data-action-row]') && row?.matches('[data-action-row]')) {
      row.focus({ preventScroll: true })
    }
    return row
  })
}

async function showMatch(
  threadId: string,
  scroller: Scroller,
  hit: FindHit,
  isStale: () => boolean,
): Promise<void> {
  await openAncestors(threadId, hit)
  if (isStale()) return
  if (hit.part === 'row') setRowState(hit.itemId, { open: true })
  else inspectAction(threadId, hit.itemId)
  scroller.show(hit.position, (list) => {
    const row = rowOf(list, hit.itemId)
    return (row && currentRange(row)) ?? row
  })
}

/** Scrolls to what navigation asks for, and to find's current match. */
export function useReveal(scroller: Scroller): void {
  const { threadId } = useThread()
  const target = useNavigation(({ view, target }) =>
    view.type === 'thread' && view.threadId === threadId ? target : null,
  )
  useEffect(() => {
    if (!target) return
    useNavigation.setState({ target: null })
    attempt(showTarget(threadId, scroller, target))
  }, [threadId, scroller, target])

  const match = useFind((find) => find.current)
  useEffect(() => {
    if (match)
      attempt(showMatch(threadId, scroller, match.hit, () => useFind.getState().current !== match))
  }, [threadId, scroller, match])

  const finding = useFind((find) => find.open)
  useEffect(() => (finding ? scroller.stopShowing : undefined), [finding, scroller])
}
