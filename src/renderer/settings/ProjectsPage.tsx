import { FolderOpen } from 'lucide-react'
import { Fragment, type ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import { ProjectHistory } from '../history/ProjectHistory.tsx'
import { mainProjectId } from '../parallel/main-project.ts'
import { WorktreeSettings } from '../parallel/WorktreeSettings.tsx'
import { Empty } from '../ui/Status.tsx'
import { listedProjects } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { useSettingsPage } from './pages.ts'
import { RemovedProjects } from './RemovedProjects.tsx'
import styles from './Settings.module.css'

/** One project's settings at a time, and the projects that were removed. */
export function ProjectsPage(): ReactElement {
  const all = useWorkspace((workspace) => workspace.projects)
  const home = useWorkspace((workspace) => workspace.home)
  const chosenId = useSettingsPage((settings) => settings.projectId)

  const listed = listedProjects(all)

  const project = listed.find(({ id }) => id === (chosenId ?? mainProjectId())) ?? listed[0]
  const removed = Object.values(all).filter((one) => one.removedAt !== null && !one.worktree)
  return (
    <>
      {listed.length > 1 && (
        <label className={styles.picker}>
          Project
          <select
            className="field"
            value={project?.id}
            onChange={({ target }) => useSettingsPage.setState({ projectId: target.value })}
          >
            {listed.map(({ id, name, folder }) => (
              <option key={id} value={id}>
                {name} · {tildePath(folder, home)}
              </option>
            ))}
          </select>
        </label>
      )}
      {project ? (
        <Fragment key={project.id}>
          <ProjectHistory project={project} />
          <WorktreeSettings project={project} />
        </Fragment>
      ) : (
        <Empty icon={FolderOpen} title="No projects yet">
          Open a folder, and its settings show here.
        </Empty>
      )}
      {removed.length > 0 && <RemovedProjects removed={removed} />}
      {removed.map((one) => (
        <WorktreeSettings key={one.id} project={one} />
      ))}
    </>
  )
}
