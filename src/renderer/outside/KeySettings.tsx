import { Plus } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { listSome } from '../../shared/history.ts'
import type { AccessKey } from '../../shared/remote.ts'
import { call, on } from '../bridge.ts'
import { switchService, useRemoteStatus } from '../connect/remote-status.ts'
import { formatWhen } from '../history/when.ts'
import { OnOff, Row, Section } from '../settings/fields.tsx'
import styles from '../settings/Settings.module.css'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { useWorkspace } from '../workspace/store.ts'
import { ACCESS_NAMES } from './access-words.ts'
import { ConfigDialog, type NewKey } from './ConfigDialog.tsx'
import { KeyDialog } from './KeyDialog.tsx'
import { mcpAddress } from './mcp-address.ts'

type Open =
  | { type: 'make' }
  | { type: 'config'; made?: NewKey }
  | { type: 'revoke'; key: AccessKey }

const loadKeys = (): Promise<AccessKey[]> => call('keys.list', {})

function ServiceSwitch({ onSetUp }: { onSetUp: () => void }): ReactElement {
  const { value: status, error } = useRemoteStatus()
  const [refusal, setRefusal] = useState<string>()
  const isOn = status?.settings.services.includes('mcp') ?? false
  const change = (wanted: boolean): void => {
    setRefusal(undefined)
    switchService('mcp', wanted).catch((cause: unknown) => setRefusal(messageOf(cause)))
  }
  const description =
    status && isOn && status.urls.length > 0 ? (
      <>
        At <code>{mcpAddress(status)}</code>, for programs that have a key.
      </>
    ) : (
      'Off: no program can reach your projects over MCP.'
    )
  return (
    <Row
      label="Serve MCP"
      description={description}
      problem={refusal ?? error ?? (isOn ? status?.problem : null)}
    >
      {(control) => (
        <span className={styles.entry}>
          {isOn && (
            <Button variant="quiet" onClick={onSetUp}>
              Set up a client
            </Button>
          )}
          <OnOff {...control} checked={isOn} disabled={!status} onCheckedChange={change} />
        </span>
      )}
    </Row>
  )
}

function KeyRow({ entry, onRevoke }: { entry: AccessKey; onRevoke: () => void }): ReactElement {
  const { name, access, projectIds, lastUsedAt } = entry
  const projects = useWorkspace((workspace) => workspace.projects)
  const names = projectIds.flatMap((id) =>
    projects[id]?.removedAt === null ? projects[id].name : [],
  )
  const facts = [
    `${ACCESS_NAMES[access]} access`,
    listSome(names, 5) || 'no project left',
    lastUsedAt ? `last used ${formatWhen(lastUsedAt)}` : 'never used',
  ]
  return (
    <div role="group" aria-label={name} className={styles.entry}>
      <div className={styles.grow}>
        <p className={`truncate ${styles.name}`}>{name}</p>
        <p className={styles.facts}>{facts.join(' · ')}</p>
      </div>
      <Button onClick={onRevoke}>Revoke</Button>
    </div>
  )
}

export function KeySettings(): ReactElement {
  const { value: keys, error, reload } = useLoad(loadKeys)
  const [open, setOpen] = useState<Open | null>(null)
  useEffect(() => on('keys.changed', reload), [reload])
  const onClose = (): void => setOpen(null)
  const make = (
    <Button icon={Plus} onClick={() => setOpen({ type: 'make' })}>
      Make a key
    </Button>
  )
  return (
    <>
      <Section
        title="Outside agents"
        description="Agents that run elsewhere can work in your projects with a key. Their edits show in Activity."
        action={make}
      >
        <ServiceSwitch onSetUp={() => setOpen({ type: 'config' })} />
        {error && <Failed title="The keys didn't load" message={error} onRetry={reload} />}
        {!keys && !error && <Loading />}
        {keys?.length === 0 && <p className="dim">No keys yet.</p>}
        {keys?.map((key) => (
          <KeyRow key={key.id} entry={key} onRevoke={() => setOpen({ type: 'revoke', key })} />
        ))}
      </Section>
      {open?.type === 'make' && (
        <KeyDialog onMade={(made) => setOpen({ type: 'config', made })} onClose={onClose} />
      )}
      {open?.type === 'config' && <ConfigDialog made={open.made} onClose={onClose} />}
      {open?.type === 'revoke' && (
        <Confirm
          title={`Revoke “${open.key.name}”?`}
          description="It stops working at once, and what it is doing or waiting for ends. Its edits stay."
          verb="Revoke"
          run={() => call('keys.revoke', { keyId: open.key.id })}
          onClose={onClose}
        />
      )}
    </>
  )
}
