import { Inbox, MessageSquare } from 'lucide-react'
import type { ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import { WorktreeChoice } from '../parallel/WorktreeChoice.tsx'
import { useThread } from '../thread/context.ts'
import { Empty } from '../ui/Status.tsx'
import { useWorkspace } from '../workspace/store.ts'
import styles from './Conversation.module.css'

export function NewThread(): ReactElement {
  const { threadId, agentName, folder } = useThread()
  const home = useWorkspace((workspace) => workspace.home)
  const isImported = useWorkspace(({ threads }) => threads[threadId]?.imported)
  if (isImported) {
    return (
      <div className={styles.newThread}>
        <Empty icon={Inbox} title="No messages from the log yet" />
      </div>
    )
  }
  return (
    <div className={styles.newThread}>
      <Empty icon={MessageSquare} title={`What should ${agentName} do?`}>
        <code>{tildePath(folder, home)}</code>
        <p>Belay saves a checkpoint before each message, so you can put the files back.</p>
        <WorktreeChoice />
      </Empty>
    </div>
  )
}
