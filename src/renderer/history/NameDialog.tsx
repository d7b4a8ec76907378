import { useId, useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Warning } from '../ui/Warning.tsx'

interface NameDialogProps {
  title: string
  name: string
  /** Gets null for an empty name. */
  save: (name: string | null) => Promise<unknown>
  onClose: () => void
}

export function NameDialog({ title, name, save, onClose }: NameDialogProps): ReactElement {
  const formId = useId()
  const [text, setText] = useState(name)
  const [saving, setSaving] = useState(false)
  const [error, setError] = useState<string>()
  const submit = (): void => {
    setSaving(true)
    save(text.trim() || null).then(onClose, (cause: unknown) => {
      setSaving(false)
      setError(messageOf(cause))
    })
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId} disabled={saving}>
        {saving ? 'Saving…' : 'Save'}
      </Button>
    </>
  )
  const description = 'A checkpoint with a name is kept for good. One without expires.'
  return (
    <Dialog {...{ title, description, footer, onClose }}>
      <form
        id={formId}
        onSubmit={(event) => {
          event.preventDefault()
          submit()
        }}
      >
        <input
          className="field"
          aria-label="Name"
          placeholder="Name"
          maxLength={200}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </form>
      {error && <Warning failed>{error}</Warning>}
    </Dialog>
  )
}
