import { currentProjectId } from '../workspace/current-project.ts'
import { useWorkspace } from '../workspace/store.ts'

/** The project last on screen. For a worktree it is the parent, which outlasts it. */
export function mainProjectId(): string | null {
  const id = currentProjectId()
  return useWorkspace.getState().projects[id ?? '']?.worktree?.parentId ?? id
}
