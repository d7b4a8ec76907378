import { firstLine, plural } from '../../shared/format.ts'
import type { Edit } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { attempt, showToast, useToasts } from '../ui/toasts.ts'
import { showThread, showView, useNavigation } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import { revert } from './commands.ts'

/** For each project, the edits that its toast stands for. */
const bursts = new Map<string, Edit[]>()

function textFor(edits: Edit[]): string {
  const { threads, projects } = useWorkspace.getState()
  const titles = new Set(edits.map(({ threadId }) => threads[threadId ?? '']?.title))
  const [first] = edits
  const [title] = titles
  const place =
    titles.size === 1 && title
      ? `“${firstLine(title, 40)}”`
      : (projects[first?.projectId ?? '']?.name ?? 'another project')
  if (!first || edits.length > 1) return `${plural(edits.length, 'edit')} in ${place}`
  const files = first.certain ? '' : ` (${plural(first.files, 'file')} changed)`
  return `${firstLine(`${first.verb} ${first.object}`, 80)}${files} in ${place}`
}

async function mute(): Promise<void> {
  await call('settings.update', { patch: { editToasts: false } })
  showToast('Edit toasts are muted. Settings can turn them on again.')
}

/** Shows an edit whose thread isn't on screen. While its toast is up, later edits join it. */
export function toastEdit(edit: Edit): void {
  const { projectId, threadId, itemId } = edit
  const { view } = useNavigation.getState()
  const isOnScreen = view.type === 'thread' && view.threadId === threadId
  if (isOnScreen || !useWorkspace.getState().settings.editToasts) return
  const key = `edits-${projectId}`
  const isUp = useToasts.getState().toasts.some((toast) => toast.key === key)
  const edits = [...((isUp && bursts.get(projectId)) || []), edit]
  bursts.set(projectId, edits)
  const show = (): void =>
    edits.length === 1 && threadId && itemId
      ? showThread(threadId, { itemId })
      : showView({ type: 'activity', projectId })
  showToast(textFor(edits), {
    key,
    actions: [
      { label: 'Undo', run: () => revert({ editIds: edits.map(({ id }) => id) }, true) },
      { label: 'Show', run: show },
      { label: 'Mute', run: () => attempt(mute()) },
    ],
  })
}
