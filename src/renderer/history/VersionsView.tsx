import { BookmarkPlus } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { useState, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { TabList } from '../ui/TabList.tsx'
import { showToast } from '../ui/toasts.ts'
import { Checkpoints } from './Checkpoints.tsx'
import { NameDialog } from './NameDialog.tsx'
import { cancelWork } from './progress.ts'
import { Trash } from './Trash.tsx'
import { ProjectHeader } from './ProjectHeader.tsx'
import styles from './views.module.css'

const TABS = { checkpoints: { label: 'Checkpoints' }, trash: { label: 'Trash' } }

export function VersionsView({ projectId }: { projectId: string }): ReactElement {
  const [workId, setWorkId] = useState<string>()
  async function save(name: string | null): Promise<void> {
    const { problems } = await call('checkpoints.save', {
      projectId,
      workId,
      name: name ?? undefined,
    })
    for (const problem of problems) {
      showToast(`The files were saved, but not the database. ${problem}`, { tone: 'error' })
    }
  }
  return (
    <Tabs.Root defaultValue="checkpoints" className={styles.view}>
      <ProjectHeader
        title="Version history"
        projectId={projectId}
        tabs={<TabList label="Version history" tabs={TABS} />}
      >
        <Button icon={BookmarkPlus} onClick={() => setWorkId(crypto.randomUUID())}>
          Save a checkpoint…
        </Button>
      </ProjectHeader>
      <Tabs.Content value="checkpoints" tabIndex={-1} className={styles.view}>
        <Checkpoints projectId={projectId} />
      </Tabs.Content>
      <Tabs.Content value="trash" tabIndex={-1} className={styles.view}>
        <Trash projectId={projectId} />
      </Tabs.Content>
      {workId && (
        <NameDialog
          title="Save a checkpoint"
          name=""
          save={save}
          onClose={() => {
            cancelWork(workId)
            setWorkId(undefined)
          }}
        />
      )}
    </Tabs.Root>
  )
}
