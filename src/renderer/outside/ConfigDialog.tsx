import { useState, type ReactElement } from 'react'
import { switchService, useRemoteStatus } from '../connect/remote-status.ts'
import { Button } from '../ui/Button.tsx'
import { Copyable } from '../ui/Copyable.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Segments } from '../ui/Segments.tsx'
import { Failed } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { Warning } from '../ui/Warning.tsx'
import { CLIENTS, configFor, type Client } from './client-configs.ts'
import { mcpAddress } from './mcp-address.ts'
import styles from './outside.module.css'

export interface NewKey {
  name: string
  secret: string
}

/** Each client's config: with a key that has just been made, or with a place for one. */
export function ConfigDialog(props: { made?: NewKey; onClose: () => void }): ReactElement {
  const { made, onClose } = props
  const { value: status, error, reload } = useRemoteStatus()
  const [client, setClient] = useState<Client>('claude')
  const url = status && mcpAddress(status)
  const config = url ? configFor(client, url, made?.secret ?? 'YOUR_KEY') : undefined
  return (
    <Dialog
      title={made ? `The key “${made.name}”` : 'Set up a client'}
      description={
        made
          ? "Copy it now. Belay doesn't keep it, so it can't be shown again."
          : 'Put a key in place of YOUR_KEY.'
      }
      width={600}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
      onClose={onClose}
    >
      {made && <Copyable label="Key" text={made.secret} />}
      {error && (
        <Failed title="The server's address didn't load" message={error} onRetry={reload} />
      )}
      {status && !status.settings.services.includes('mcp') && (
        <Warning>
          <p>MCP is switched off, so no client can connect yet.</p>
          <Button onClick={() => attempt(switchService('mcp', true))}>Switch it on</Button>
        </Warning>
      )}
      {config && (
        <div className={styles.config}>
          <Segments label="Client" options={CLIENTS} value={client} onChange={setClient} />
          <small className="dim">{config.where}:</small>
          <Copyable label="Config" text={config.text} />
        </div>
      )}
    </Dialog>
  )
}
