import { useMemo, type ReactElement } from 'react'
import { useNow } from '../ui/use-now.ts'
import { useNavigation } from '../workspace/navigation.ts'
import { listedProjects, newestFirst } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { ProjectSection } from './ProjectSection.tsx'
import styles from './Sidebar.module.css'

export function ProjectList(): ReactElement {
  const projects = listedProjects(useWorkspace((workspace) => workspace.projects))
  const threads = useWorkspace((workspace) => workspace.threads)
  const currentId = useNavigation(({ view }) => (view.type === 'thread' ? view.threadId : null))
  const now = useNow(30_000)
  const byProject = useMemo(() => {
    // An empty thread is listed only while it is open. "New thread" leads back to it.
    const listed = Object.values(threads).filter(
      ({ id, empty, status }) => !empty || status !== 'idle' || id === currentId,
    )
    return Map.groupBy(newestFirst(listed), (thread) => thread.projectId)
  }, [threads, currentId])

  return (
    <div className={styles.projects}>
      {projects.map((project) => (
        <ProjectSection
          key={project.id}
          project={project}
          threads={byProject.get(project.id) ?? []}
          currentId={currentId}
          now={now}
        />
      ))}
      {projects.length === 0 && <p className={styles.nothing}>No projects yet</p>}
    </div>
  )
}
