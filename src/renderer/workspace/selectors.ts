import type { Project, ThreadSummary } from '../../shared/workspace.ts'

type Request = ThreadSummary['waiting'][number]
export type WaitingRequest = Omit<Request, 'type'> & {
  type: Request['type'] | 'trust'
  thread: ThreadSummary
}

/** The projects that aren't removed, by name. A worktree is shown as part of its parent. */
export const listedProjects = (projects: Record<string, Project>): Project[] =>
  Object.values(projects)
    .filter((project) => project.removedAt === null && !project.worktree)
    .sort((a, b) => a.name.localeCompare(b.name) || a.folder.localeCompare(b.folder))

export const newestFirst = (threads: ThreadSummary[]): ThreadSummary[] =>
  threads.toSorted((a, b) => b.updatedAt - a.updatedAt)

/** A thread that waits with no request is held by the question of trust, which goes by the thread's id. */
function requestsOf(thread: ThreadSummary): WaitingRequest[] {
  const { id, status, waiting, updatedAt: since } = thread
  if (status !== 'waiting' || waiting.length > 0) return waiting.map((one) => ({ ...one, thread }))
  return [{ requestId: id, type: 'trust', title: 'Do you trust this folder?', since, thread }]
}

/** Every thread's waiting requests, oldest first. */
export const waitingRequests = (threads: Record<string, ThreadSummary>): WaitingRequest[] =>
  Object.values(threads)
    .flatMap(requestsOf)
    .sort((a, b) => a.since - b.since)
