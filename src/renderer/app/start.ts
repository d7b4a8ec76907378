import type { Output } from '../../shared/contract/index.ts'
import { call, on } from '../bridge.ts'
import { loadInstructionChanges } from '../instructions/store.ts'
import { openRequest } from '../requests/open-request.ts'
import { loadThreadTotals } from '../review/totals.ts'
import { runFromMenu } from '../shortcuts/registry.ts'
import { adoptPeek } from '../thread/use-live-state.ts'
import { settleSoon, whenSettled } from '../ui/settled.ts'
import { attempt, showError } from '../ui/toasts.ts'
import { showThread, showView, useNavigation, type View } from '../workspace/navigation.ts'
import { newestFirst } from '../workspace/selectors.ts'
import { loadWorkspace, useWorkspace } from '../workspace/store.ts'
import { adoptSavedScreen } from './first-screen.ts'

const threadOf = (view: View): string | null => (view.type === 'thread' ? view.threadId : null)

const reportView = (view: View): void =>
  attempt(call('desktop.viewing', { threadId: threadOf(view) }))

async function firstThread(): Promise<Output<'desktop.landing'>> {
  const landing = await call('desktop.landing', {})
  const { threadId } = landing
  // If this fails, so does opening the thread, which says why.
  if (threadId)
    await Promise.allSettled([call('threads.open', { threadId, peek: true }).then(adoptPeek)])
  return landing
}

function finishLanding({ problems }: Output<'desktop.landing'>): void {
  attempt(loadInstructionChanges())
  attempt(loadThreadTotals())
  problems.forEach(showError)
}

/** The engine may have changed things as it started. */
async function catchUp(): Promise<void> {
  const [landing] = await Promise.all([call('desktop.landing', {}), loadWorkspace()])
  finishLanding(landing)
}

async function askEngine(): Promise<string | null> {
  const [landing] = await Promise.all([firstThread(), loadWorkspace()])
  finishLanding(landing)
  return landing.threadId
}

let hasLanded = false

export const hasStarted = (): boolean => hasLanded

async function land(): Promise<true> {
  // Or all would be laid out twice. Without it, the system's font serves.
  const font = Promise.allSettled([document.fonts.load('1em "Inter Variable"')])
  const saved = await adoptSavedScreen()
  if (saved) whenSettled(() => attempt(catchUp()))
  const threadId = saved ?? (await askEngine())
  await font
  const { view } = useNavigation.getState()
  if (threadId && view.type === 'welcome') showThread(threadId)
  else reportView(view)
  settleSoon()
  hasLanded = true
  return true
}

let landing: Promise<true> | undefined

/** Loads the workspace and shows the first view: once, unless it fails. */
export function start(): Promise<true> {
  landing ??= land().catch((error: unknown) => {
    landing = undefined
    throw error
  })
  return landing
}

// What is on screen can go at any time, also by another's hand. Its neighbour takes its place.
useWorkspace.subscribe(({ projects, threads }, before) => {
  const { view } = useNavigation.getState()
  const threadId = threadOf(view)
  const projectId = 'projectId' in view ? view.projectId : before.threads[threadId ?? '']?.projectId
  const listed = (id: string): boolean => projects[id]?.removedAt === null
  if (!projectId || !before.projects[projectId]) return
  if (listed(projectId) && (threadId === null || threads[threadId])) return
  const others = newestFirst(Object.values(threads)).filter(
    (thread) => listed(thread.projectId) && !thread.archived,
  )
  const next = others.find((thread) => thread.projectId === projectId) ?? others[0]
  showView(next ? { type: 'thread', threadId: next.id } : { type: 'welcome' })
})

useNavigation.subscribe(({ view }, before) => view !== before.view && reportView(view))

on('problem', ({ message }) => showError(message))
on('command', runFromMenu)
on('navigate', ({ threadId, requestId }) =>
  requestId ? openRequest(threadId, requestId) : showThread(threadId),
)

window.addEventListener('unhandledrejection', ({ reason }) => showError(reason))
// Left to itself, the window would go to a dropped file.
window.addEventListener('dragover', (event) => {
  if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return
  event.preventDefault()
  event.dataTransfer.dropEffect = 'none'
})
