import type { Project, ThreadSummary } from '../../shared/workspace.ts'
import { listedProjects, newestFirst } from '../workspace/selectors.ts'

interface Workspace {
  projects: Record<string, Project>
  threads: Record<string, ThreadSummary>
}

/** The project that the sidebar lists it under, if it does so outside the archive. */
function sectionOf({ projects }: Workspace, thread: ThreadSummary): string | null {
  const worktree = projects[thread.projectId]?.worktree
  const projectId = worktree?.parentId ?? thread.projectId
  const isUnused = thread.empty && thread.status === 'idle' && worktree?.gone !== false
  return thread.archived || isUnused || projects[projectId]?.removedAt !== null ? null : projectId
}

export const hasOtherThread = (workspace: Workspace, currentId: string | null): boolean =>
  Object.values(workspace.threads).some(
    (thread) => thread.id !== currentId && sectionOf(workspace, thread) !== null,
  )

/** The thread below or above this one in the sidebar, going round at the ends. */
export function neighbourOf(
  workspace: Workspace,
  currentId: string | null,
  step: 1 | -1,
): string | undefined {
  const sections = Map.groupBy(newestFirst(Object.values(workspace.threads)), (thread) =>
    thread.id === currentId
      ? (workspace.projects[thread.projectId]?.worktree?.parentId ?? thread.projectId)
      : sectionOf(workspace, thread),
  )
  const order = listedProjects(workspace.projects).flatMap(({ id }) => sections.get(id) ?? [])
  const at = order.findIndex(({ id }) => id === currentId)
  return order.at((at < 0 ? Math.min(step, 0) : at + step) % order.length)?.id
}
