import { useState, type ReactElement } from 'react'
import { exposureWarning } from '../../shared/exposure.ts'
import type { RemoteSettings } from '../../shared/remote.ts'
import { call } from '../bridge.ts'
import { FormDialog, FormField } from '../settings/FormDialog.tsx'
import { FieldError } from '../settings/parse.ts'
import styles from './connect.module.css'

const isAddress = (host: string): boolean =>
  host.includes(':')
    ? URL.canParse(`http://[${host}]`)
    : /^[\d.]+$/.test(host) && URL.parse(`http://${host}`)?.hostname === host

function read(text: (field: string) => string): Omit<RemoteSettings, 'services'> {
  const host = text('host') === 'localhost' ? '127.0.0.1' : text('host')
  if (!isAddress(host)) throw new FieldError('host', 'Give an IP address, such as 0.0.0.0.')
  if (!/^\d+$/.test(text('port')) || Number(text('port')) > 65535) {
    throw new FieldError('port', 'Give a number from 0 to 65535.')
  }
  const names = text('names')
    .split(/[\s,]+/)
    .filter(Boolean)
  const wrong = names.find((name) => !/^[a-z\d][a-z\d.-]*$/i.test(name))
  if (wrong) throw new FieldError('names', `"${wrong}" is not a host name.`)
  const [certificate, key] = [text('certificate'), text('key')]
  if (Boolean(certificate) !== Boolean(key)) {
    throw new FieldError(key ? 'certificate' : 'key', 'A certificate and its key go together.')
  }
  return { host, port: Number(text('port')), names, tls: key ? { certificate, key } : null }
}

interface ServerDialogProps {
  settings: RemoteSettings
  onClose: () => void
}

export function ServerDialog({ settings, onClose }: ServerDialogProps): ReactElement {
  const [warning, setWarning] = useState<string | null>(null)
  const [agreedTo, setAgreedTo] = useState<string | null>(null)
  const save = async (text: (field: string) => string): Promise<void> => {
    const patch = read(text)
    const due = exposureWarning({ ...settings, ...patch })
    const isNew = due !== null && due !== exposureWarning(settings)
    setWarning(isNew ? due : null)
    if (isNew && agreedTo !== due) throw new Error('Not saved. Give a certificate, or agree above.')
    await call('remote.configure', { patch, warned: isNew })
  }
  const below = warning && (
    <div className={styles.warning}>
      <p role="alert">{warning}</p>
      <label>
        <input
          type="checkbox"
          checked={agreedTo === warning}
          onChange={({ target }) => setAgreedTo(target.checked ? warning : null)}
        />
        I trust this network. Listen without TLS.
      </label>
    </div>
  )
  return (
    <FormDialog
      title="Server"
      description="A browser is paired with one address and port. If they change, pair it again."
      {...{ save, below, onClose }}
    >
      <FormField
        name="host"
        label="Address"
        description="127.0.0.1 is only this computer. For a phone, give this computer's address on your VPN or network, or 0.0.0.0 for all of them."
        defaultValue={settings.host}
      />
      <FormField name="port" label="Port" defaultValue={String(settings.port)} />
      <FormField
        name="names"
        label="Names"
        description="Host names by which it is reached, with commas between. It answers to no others."
        defaultValue={settings.names.join(', ')}
      />
      <FormField
        name="certificate"
        label="Certificate"
        description="The whole path of a PEM file. With one, Belay uses TLS."
        defaultValue={settings.tls?.certificate}
      />
      <FormField name="key" label="Certificate's key" defaultValue={settings.tls?.key} />
    </FormDialog>
  )
}
