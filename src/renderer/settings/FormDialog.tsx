import { createContext, use, useId, useState, type ReactElement, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Warning } from '../ui/Warning.tsx'
import fieldStyles from './fields.module.css'
import { Row } from './fields.tsx'
import { FieldError } from './parse.ts'
import styles from './Settings.module.css'

const Refusal = createContext<FieldError | null>(null)

interface FormDialogProps {
  title: string
  description: string
  /** Gets each field's text by name. A `FieldError` is shown at its field. */
  save: (text: (field: string) => string) => Promise<void>
  onClose: () => void
  /** What must stay in sight while the fields scroll. */
  below?: ReactNode
  children: ReactNode
}

export function FormDialog({ save, below, children, ...dialog }: FormDialogProps): ReactElement {
  const id = useId()
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<unknown>()
  const submit = (form: HTMLFormElement): void => {
    const data = new FormData(form)
    setBusy(true)
    save((field) => (data.get(field) as string).trim()).then(dialog.onClose, (cause: unknown) => {
      setBusy(false)
      setError(cause)
      if (cause instanceof FieldError)
        form.querySelector<HTMLElement>(`[name=${cause.field}]`)?.focus()
    })
  }
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" disabled={busy}>
        Save
      </Button>
    </>
  )
  return (
    <Dialog {...dialog} width={520} footer={footer}>
      <form
        id={id}
        className={styles.form}
        onInput={() => setError(undefined)}
        onSubmit={(event) => {
          event.preventDefault()
          submit(event.currentTarget)
        }}
      >
        <Refusal value={error instanceof FieldError ? error : null}>{children}</Refusal>
      </form>
      {below}
      {error !== undefined && !(error instanceof FieldError) && (
        <Warning failed>{messageOf(error)}</Warning>
      )}
    </Dialog>
  )
}

interface FormFieldProps {
  name: string
  label: string
  description?: string
  placeholder?: string
  multiline?: boolean
  defaultValue: string | undefined
}

export function FormField(props: FormFieldProps): ReactElement {
  const { label, description, multiline, ...input } = props
  const refusal = use(Refusal)
  const problem = refusal?.field === input.name ? refusal.message : null
  const Field = multiline ? 'textarea' : 'input'
  return (
    <Row {...{ label, description, problem }} stacked>
      {(control) => (
        <Field
          className={`field ${fieldStyles.text}`}
          spellCheck={false}
          aria-invalid={problem !== null}
          {...control}
          {...input}
        />
      )}
    </Row>
  )
}
