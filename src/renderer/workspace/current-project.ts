import { create, type ExtractState } from 'zustand'
import { useNavigation, type View } from './navigation.ts'
import { listedProjects } from './selectors.ts'
import { useWorkspace } from './store.ts'

/** The latest view that belonged to a project. */
const useProjectView = create<{ view: View | null }>(() => ({ view: null }))
useNavigation.subscribe(({ view }) => {
  if ('threadId' in view || 'projectId' in view) useProjectView.setState({ view })
})

function projectOf(view: View | null, workspace: ExtractState<typeof useWorkspace>): string | null {
  const { projects, threads } = workspace
  const id =
    view && 'threadId' in view
      ? threads[view.threadId]?.projectId
      : view && 'projectId' in view && view.projectId
  return id && projects[id]?.removedAt === null ? id : (listedProjects(projects)[0]?.id ?? null)
}

/** The project on screen, or the one that last was. Null only if there is none at all. */
export const currentProjectId = (): string | null =>
  projectOf(useProjectView.getState().view, useWorkspace.getState())

export function useCurrentProjectId(): string | null {
  const view = useProjectView((latest) => latest.view)
  return useWorkspace((workspace) => projectOf(view, workspace))
}
