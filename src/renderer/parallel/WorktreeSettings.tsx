import type { ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import type { Project } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { Row, Section, TextField } from '../settings/fields.tsx'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { showThread } from '../workspace/navigation.ts'
import { newestFirst } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { openDialog } from './dialogs.ts'
import styles from './worktree.module.css'

async function openThreadIn(projectId: string): Promise<void> {
  const all = Object.values(useWorkspace.getState().threads)
  const [latest] = newestFirst(all.filter((thread) => thread.projectId === projectId))
  showThread((latest ?? (await call('threads.create', { projectId }))).id)
}

function WorktreeRow({ project }: { project: Project }): ReactElement {
  const { id: projectId, folder, worktree, removedAt } = project
  const home = useWorkspace((workspace) => workspace.home)
  const branch = worktree?.branch ?? ''
  const about = worktree?.gone
    ? 'Gone. It can be brought back while its checkpoints are kept.'
    : tildePath(folder, home)
  return (
    <Row label={branch} description={about}>
      {() => (
        <span className={styles.buttons}>
          {removedAt === null && (
            <Button aria-label={`Open ${branch}`} onClick={() => attempt(openThreadIn(projectId))}>
              Open
            </Button>
          )}
          {!worktree?.gone && (
            <Button
              aria-label={`Remove ${branch}`}
              onClick={() => openDialog({ type: 'remove', projectId })}
            >
              Remove…
            </Button>
          )}
        </span>
      )}
    </Row>
  )
}

export function WorktreeSettings({ project }: { project: Project }): ReactElement | null {
  const projects = useWorkspace((workspace) => workspace.projects)
  const threads = useWorkspace((workspace) => workspace.threads)
  const isListed = project.removedAt === null
  const used = new Set(Object.values(threads).map(({ projectId }) => projectId))
  // One that is gone is reached through its threads, for as long as it has any.
  const worktrees = Object.values(projects).filter(
    ({ id, worktree }) =>
      worktree?.parentId === project.id && (!worktree.gone || (isListed && !used.has(id))),
  )
  if (!isListed && worktrees.length === 0) return null
  return (
    <Section title={`Worktrees of ${project.name}`}>
      {isListed && (
        <TextField
          label="Set-up command"
          description="Runs in each new worktree, and its first turn waits for it. $BELAY_MAIN_FOLDER is the project's own folder."
          placeholder="For example: npm install"
          value={project.settings.setupCommand}
          onChange={(text) => {
            const patch = { setupCommand: text.trim() }
            attempt(call('projects.updateSettings', { projectId: project.id, patch }))
          }}
        />
      )}
      {worktrees.map((worktree) => (
        <WorktreeRow key={worktree.id} project={worktree} />
      ))}
    </Section>
  )
}
