import { FolderLock, FolderX } from 'lucide-react'
import { useCallback, useEffect, useState, type ReactElement } from 'react'
import { folderGone } from '../../shared/folder-gone.ts'
import { plural, tildePath } from '../../shared/format.ts'
import type { Project } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { useTask } from '../parallel/use-task.ts'
import { Button } from '../ui/Button.tsx'
import { dismissToast, showError, showToast } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import styles from './FolderCard.module.css'
import { useWorkspace } from './store.ts'

interface Doubtful {
  folder: string
  doubts: string[]
}

async function recreate(projectId: string): Promise<void> {
  const { files, problems } = await call('projects.recreate', { projectId })
  showToast(
    `Brought back ${plural(files, 'file')}. Git history and ignored files are not in checkpoints.`,
  )
  problems.forEach(showError)
}

function Missing({ project, home }: { project: Project; home: string }): ReactElement {
  const { id: projectId, name, folder } = project
  const { doing, failure, perform } = useTask()
  const [doubtful, setDoubtful] = useState<Doubtful | null>(null)
  const listCheckpoints = useCallback(() => call('checkpoints.list', { projectId }), [projectId])
  const { value: checkpoints, error } = useLoad(listCheckpoints)
  const [latest] = checkpoints ?? []
  useEffect(() => () => dismissToast(folderGone(folder)), [folder])
  const locate = async (chosen: string | null, confirmed: boolean): Promise<void> => {
    if (chosen === null) return
    const result = await call('projects.locate', { projectId, folder: chosen, confirmed })
    if (result.outcome === 'doubtful') setDoubtful(result)
    else result.problems.forEach(showError)
  }
  const choose = (): void =>
    perform('Locating…', async () => {
      setDoubtful(null)
      await locate(await call('desktop.pickFolder', { title: `Locate ${name}` }), false)
    })
  const problem = failure ?? error
  if (project.trouble === 'absent' && !doubtful && !problem) {
    return (
      <div className={styles.absent} aria-busy={doing !== null}>
        <p title={folder}>To go on here, an agent needs the folder.</p>
        <Button variant="quiet" onClick={choose}>
          {doing ?? 'Locate…'}
        </Button>
      </div>
    )
  }
  return (
    <>
      <FolderX aria-hidden />
      <div role="status" className={styles.words}>
        {doubtful ? (
          <>
            <h2>
              Use {tildePath(doubtful.folder, home)} for {name}?
            </h2>
            {doubtful.doubts.map((doubt) => (
              <p key={doubt}>{doubt}</p>
            ))}
          </>
        ) : (
          <>
            <h2>The folder {tildePath(folder, home)} is gone</h2>
            <p>
              If it was moved, locate it. If it is on another disk, connect that.
              {latest && ' If it was deleted, its last checkpoint can bring its files back.'}
            </p>
          </>
        )}
      </div>
      {problem && <p role="alert">{problem}</p>}
      <div className={styles.buttons} aria-busy={doing !== null}>
        <Button variant="primary" onClick={choose}>
          {doubtful ? 'Choose another…' : 'Locate…'}
        </Button>
        {doubtful && (
          <>
            <Button onClick={() => perform('Locating…', () => locate(doubtful.folder, true))}>
              Use it
            </Button>
            <Button variant="quiet" onClick={() => setDoubtful(null)}>
              Cancel
            </Button>
          </>
        )}
        {!doubtful && latest && (
          <Button onClick={() => perform('Bringing it back…', () => recreate(projectId))}>
            Bring it back
          </Button>
        )}
        {doing && <span>{doing}</span>}
      </div>
    </>
  )
}

export function FolderCard({ project }: { project: Project }): ReactElement {
  const home = useWorkspace((workspace) => workspace.home)
  return (
    <div className={styles.bar}>
      <section aria-label="Folder" className={styles.card}>
        {project.trouble !== 'read-only' ? (
          <Missing project={project} home={home} />
        ) : (
          <>
            <FolderLock aria-hidden />
            <div role="status" className={styles.words}>
              <h2>The folder {tildePath(project.folder, home)} is read-only</h2>
              <p>
                Agents can read it, but edits and restores will fail until you make it writable.
              </p>
            </div>
          </>
        )}
      </section>
    </div>
  )
}
