import { Pencil, Plus, Trash2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { join } from 'shlex'
import type { McpServer } from '../../shared/agents.ts'
import { call } from '../bridge.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { changeSettings } from '../workspace/actions.ts'
import { useWorkspace } from '../workspace/store.ts'
import { OnOff, Section } from './fields.tsx'
import { McpDialog } from './McpDialog.tsx'
import styles from './Settings.module.css'

export function McpSettings(): ReactElement {
  const servers = useWorkspace(({ settings }) => settings.mcpServers)
  const [editing, setEditing] = useState<McpServer | 'new' | null>(null)
  const [removing, setRemoving] = useState<McpServer | null>(null)
  const enable = (server: McpServer, enabled: boolean): void =>
    changeSettings({
      mcpServers: servers.map((one) => (one === server ? { ...one, enabled } : one)),
    })
  const remove = ({ name }: McpServer): Promise<void> =>
    call('settings.update', { patch: { mcpServers: servers.filter((one) => one.name !== name) } })

  const add = (
    <Button icon={Plus} onClick={() => setEditing('new')}>
      Add a server
    </Button>
  )
  return (
    <>
      <Section
        title="MCP servers"
        description="Passed to each agent when it starts, besides those in its own settings."
        action={add}
      >
        {servers.length === 0 && <p className="dim">No servers yet.</p>}
        {servers.map((server) => (
          <div key={server.name} role="group" aria-label={server.name} className={styles.entry}>
            <div className={styles.grow}>
              <p className={styles.name}>{server.name}</p>
              <p className={`truncate ${styles.facts}`}>
                <code>
                  {server.type === 'http' ? server.url : join([server.command, ...server.args])}
                </code>
              </p>
            </div>
            <IconButton icon={Pencil} label="Edit" onClick={() => setEditing(server)} />
            <IconButton icon={Trash2} label="Remove" onClick={() => setRemoving(server)} />
            <OnOff
              aria-label="Enabled"
              checked={server.enabled}
              onCheckedChange={(enabled) => enable(server, enabled)}
            />
          </div>
        ))}
      </Section>
      {editing && (
        <McpDialog
          server={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(null)}
        />
      )}
      {removing && (
        <Confirm
          title={`Remove ${removing.name}?`}
          description="To keep its settings for later, turn it off instead."
          verb="Remove"
          run={() => remove(removing)}
          onClose={() => setRemoving(null)}
        />
      )}
    </>
  )
}
