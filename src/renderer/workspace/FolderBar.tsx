import { lazy, Suspense, type ReactElement } from 'react'
import { useThread } from '../thread/context.ts'
import { useWorkspace } from './store.ts'

const FolderCard = lazy(async () => ({ default: (await import('./FolderCard.tsx')).FolderCard }))

/** Above the message box, while something is wrong with the project's folder. */
export function FolderBar(): ReactElement | null {
  const { projectId } = useThread()
  const project = useWorkspace(({ projects }) => projects[projectId])
  if (!project?.trouble || project.worktree) return null
  return (
    <Suspense>
      <FolderCard key={project.id} project={project} />
    </Suspense>
  )
}
