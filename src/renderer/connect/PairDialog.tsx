import { useEffect, useState, type ReactElement } from 'react'
import type { Pairing } from '../../shared/contract/devices.ts'
import { call, on } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Copyable } from '../ui/Copyable.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { attempt, showToast } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { useNow } from '../ui/use-now.ts'
import { Warning } from '../ui/Warning.tsx'
import styles from './connect.module.css'
import { Expiry, QrCode } from './Pairing.tsx'

const startPairing = (): Promise<Pairing> => call('devices.startPairing', {})

export function PairDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { value, error, reload } = useLoad(startPairing)
  const now = useNow(1000)
  useEffect(
    () =>
      on('devices.paired', ({ name }) => {
        showToast(`Paired ${name}.`)
        onClose()
      }),
    [onClose],
  )
  useEffect(() => () => attempt(call('devices.cancelPairing', {})), [])
  const seconds = value ? Math.floor((value.expiresAt - now) / 1000) : 0
  const hasExpired = value !== undefined && seconds <= 0
  return (
    <Dialog
      title="Pair a device"
      description="The link works once, while this is open. Whoever opens it can act as you."
      width={460}
      onClose={onClose}
      footer={
        <>
          {value && <Expiry seconds={seconds} />}
          <Button onClick={onClose}>Cancel</Button>
          {hasExpired && (
            <Button variant="primary" onClick={reload}>
              New link
            </Button>
          )}
        </>
      }
    >
      {error && <Failed title="No link could be made" message={error} onRetry={reload} />}
      {!value && !error && <Loading />}
      {value && !hasExpired && <Links links={value.links} />}
    </Dialog>
  )
}

function Links({ links }: Pick<Pairing, 'links'>): ReactElement {
  const [index, setIndex] = useState(0)
  const { url = '', isLocal } = links[index] ?? {}
  return (
    <div className={styles.links}>
      {isLocal && (
        <Warning>
          <p>
            A phone can&apos;t reach this address. The link works on this computer, or through an
            SSH tunnel. For a phone, change the address under “Server”.
          </p>
        </Warning>
      )}
      <QrCode text={url} />
      {links.length > 1 && (
        <select
          className="field"
          aria-label="Address"
          value={index}
          onChange={({ target }) => setIndex(Number(target.value))}
        >
          {links.map((link, nth) => (
            <option key={nth} value={nth}>
              {new URL(link.url).origin}
            </option>
          ))}
        </select>
      )}
      <Copyable label="Pairing link" copyLabel="Copy the link" text={url} />
    </div>
  )
}
