import { Pencil, Plus, RotateCw, Trash2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { CustomAgent } from '../../shared/agents.ts'
import { call } from '../bridge.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { AgentRow } from './AgentRow.tsx'
import { CustomAgentDialog } from './CustomAgentDialog.tsx'
import { Section } from './fields.tsx'
import styles from './Settings.module.css'

export function AgentSettings(): ReactElement {
  const agents = useWorkspace((workspace) => workspace.agents)
  const customAgents = useWorkspace(({ settings }) => settings.customAgents)
  const [round, setRound] = useState(0)
  const [editing, setEditing] = useState<CustomAgent | 'new' | null>(null)
  const [removing, setRemoving] = useState<CustomAgent | null>(null)
  const remove = ({ id }: CustomAgent): Promise<void> =>
    call('settings.update', {
      patch: { customAgents: customAgents.filter((other) => other.id !== id) },
    })

  const actions = (
    <div className={styles.entry}>
      <Button variant="quiet" icon={RotateCw} onClick={() => setRound(round + 1)}>
        Check again
      </Button>
      <Button icon={Plus} onClick={() => setEditing('new')}>
        Add an ACP agent
      </Button>
    </div>
  )
  const offered = Object.values(agents).filter(({ traits }) => !traits.scripted)
  return (
    <>
      <Section
        title="Agents"
        description="One is enough. Choose it in a new thread."
        action={actions}
      >
        {offered.map((agent) => {
          const custom = customAgents.find(({ id }) => id === agent.id)
          return (
            <AgentRow key={`${agent.id} ${round}`} agent={agent} custom={custom}>
              {custom && (
                <>
                  <IconButton icon={Pencil} label="Edit" onClick={() => setEditing(custom)} />
                  <IconButton icon={Trash2} label="Remove" onClick={() => setRemoving(custom)} />
                </>
              )}
            </AgentRow>
          )
        })}
      </Section>
      {editing && (
        <CustomAgentDialog
          agent={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(null)}
        />
      )}
      {removing && (
        <Confirm
          title={`Remove ${removing.name}?`}
          description="Its threads stay, but can go on only with another agent."
          verb="Remove"
          run={() => remove(removing)}
          onClose={() => setRemoving(null)}
        />
      )}
    </>
  )
}
