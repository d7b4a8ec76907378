import { useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { Button } from './Button.tsx'
import { Dialog } from './Dialog.tsx'
import { Warning } from './Warning.tsx'

interface ConfirmProps {
  title: string
  description: string
  /** The confirming button's label. */
  verb: string
  run: () => Promise<void>
  onClose: () => void
}

export function Confirm({ title, description, verb, run, onClose }: ConfirmProps): ReactElement {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string>()
  const confirm = (): void => {
    setBusy(true)
    run().then(onClose, (cause: unknown) => {
      setBusy(false)
      setError(messageOf(cause))
    })
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={busy} onClick={confirm}>
        {verb}
      </Button>
    </>
  )
  return (
    <Dialog {...{ title, description, footer, onClose }}>
      {error && <Warning failed>{error}</Warning>}
    </Dialog>
  )
}
