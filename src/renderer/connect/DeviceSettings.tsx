import { QrCode } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import type { Device } from '../../shared/contract/devices.ts'
import { isLoopback } from '../../shared/exposure.ts'
import { call, on } from '../bridge.ts'
import { formatDay, formatWhen } from '../history/when.ts'
import { Section, Toggle } from '../settings/fields.tsx'
import shared from '../settings/Settings.module.css'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { Failed } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { PairDialog } from './PairDialog.tsx'
import { switchService, useRemoteStatus } from './remote-status.ts'

const loadDevices = (): Promise<Device[]> => call('devices.list', {})

export function DeviceSettings(): ReactElement {
  const { value: status } = useRemoteStatus()
  const { value: devices, error, reload } = useLoad(loadDevices)
  useEffect(() => on('devices.changed', reload), [reload])
  const [pairing, setPairing] = useState(false)
  const isOn = status?.settings.services.includes('web') ?? false
  const listens = isOn && status !== undefined && status.urls.length > 0
  const description = !listens
    ? 'Only browsers that you pair get in.'
    : isLoopback(status.settings.host)
      ? `At ${status.urls[0]}, which a phone can't reach. For a phone, change the address under “Server”.`
      : `At ${status.urls.join(' and ')}`
  return (
    <Section
      title="Phone and browser"
      description="Follow threads, approve, commit and restore from another screen."
      action={
        listens && (
          <Button icon={QrCode} onClick={() => setPairing(true)}>
            Pair a device…
          </Button>
        )
      }
    >
      <Toggle
        label="Serve the web app"
        description={description}
        checked={isOn}
        onChange={(wanted) => attempt(switchService('web', wanted))}
      />
      {error && <Failed title="The devices did not load" message={error} onRetry={reload} />}
      {isOn && devices?.length === 0 && <p className="dim">No device is paired.</p>}
      {devices?.map((device) => (
        <DeviceRow key={device.id} {...device} />
      ))}
      {pairing && <PairDialog onClose={() => setPairing(false)} />}
    </Section>
  )
}

function DeviceRow({ id, name, connected, pairedAt, lastSeenAt }: Device): ReactElement {
  const [asking, setAsking] = useState(false)
  return (
    <div role="group" aria-label={name} className={shared.entry}>
      <div className={shared.grow}>
        <span className={shared.name}>{name}</span>
        <p className={shared.facts}>
          {connected ? (
            <span className={shared.good}>Connected now</span>
          ) : (
            `Last seen ${formatWhen(lastSeenAt)}`
          )}
          {` · paired ${formatDay(pairedAt)}`}
        </p>
      </div>
      <Button onClick={() => setAsking(true)}>Revoke…</Button>
      {asking && (
        <Confirm
          title={`Revoke ${name}?`}
          description="It is cut off at once. What it has started goes on."
          verb="Revoke"
          run={() => call('devices.revoke', { deviceId: id })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  )
}
