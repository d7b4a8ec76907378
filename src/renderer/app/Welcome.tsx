import { FolderOpen, Inbox } from 'lucide-react'
import type { ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import { showSessions } from '../imports/actions.ts'
import { keysFor } from '../shortcuts/keys.ts'
import { runCommand } from '../shortcuts/registry.ts'
import { TourButton } from '../tour/TourButton.tsx'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { ViewTitle } from '../ui/ViewHeader.tsx'
import { startThread } from '../workspace/actions.ts'
import { listedProjects } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import styles from './App.module.css'

export function Welcome(): ReactElement {
  const projects = listedProjects(useWorkspace((workspace) => workspace.projects))
  const home = useWorkspace((workspace) => workspace.home)
  return (
    <div className={styles.welcome}>
      <ViewTitle>Welcome to Belay</ViewTitle>
      <p className="dim">
        Put a coding agent to work in a folder. You see what it does, you decide what matters, and
        you can put your files back.
      </p>
      <div className={styles.ways}>
        <Button
          variant="primary"
          icon={FolderOpen}
          hint={keysFor('open-folder')}
          onClick={() => runCommand('open-folder')}
        >
          Open a folder
        </Button>
        <p>Work on your own code, with Claude Code, Codex or another agent.</p>
        <TourButton />
        <p>Two minutes on a sample project. It needs no account or network.</p>
        <Button icon={Inbox} onClick={showSessions}>
          Open a past session
        </Button>
        <p>See what Claude Code or Codex did in your terminal.</p>
      </div>

      {projects.length > 0 && (
        <section aria-label="Projects" className={styles.projects}>
          <h2 className="dim">Or start a thread in</h2>
          {projects.map(({ id, name, folder }) => (
            <button key={id} type="button" onClick={() => attempt(startThread(id))}>
              {name} <span className="dim truncate">{tildePath(folder, home)}</span>
            </button>
          ))}
        </section>
      )}
    </div>
  )
}
