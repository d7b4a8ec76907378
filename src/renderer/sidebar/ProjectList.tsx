import { useDeferredValue, useMemo, type ReactElement } from 'react'
import type { Project } from '../../shared/workspace.ts'
import { useSettled } from '../ui/settled.ts'
import { useNow } from '../ui/use-now.ts'
import { useNavigation } from '../workspace/navigation.ts'
import { listedProjects, newestFirst } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { FIRST_PAGE, ProjectSection } from './ProjectSection.tsx'
import styles from './Sidebar.module.css'

const LEAST_ROW_HEIGHT = 40

function countInSight(projects: Project[], threads: Map<string, unknown[]>): number {
  let rows = window.innerHeight / LEAST_ROW_HEIGHT
  return projects.filter(({ id }) => {
    const startsInSight = rows > 0
    rows -= Math.min(threads.get(id)?.length ?? 0, FIRST_PAGE)
    return startsInSight
  }).length
}

export function ProjectList(): ReactElement {
  const all = useWorkspace((workspace) => workspace.projects)
  const projects = listedProjects(all)
  const threads = useWorkspace((workspace) => workspace.threads)
  const currentId = useNavigation(({ view }) => (view.type === 'thread' ? view.threadId : null))
  const now = useNow(30_000)
  const byProject = useMemo(() => {
    // An empty thread is listed only while it is open. "New thread" leads back to it, but not into a worktree.
    const listed = Object.values(threads).filter(
      ({ id, projectId, empty, status }) =>
        !empty || status !== 'idle' || id === currentId || all[projectId]?.worktree?.gone === false,
    )
    return Map.groupBy(
      newestFirst(listed),
      ({ projectId }) => all[projectId]?.worktree?.parentId ?? projectId,
    )
  }, [all, threads, currentId])
  // The first draw stops at the window's lower edge.
  const drawn = useDeferredValue(useSettled()) ? Infinity : countInSight(projects, byProject)

  return (
    <div className={styles.projects}>
      {projects.slice(0, drawn).map((project) => (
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
