import type { ReactElement, Ref } from 'react'
import styles from './Card.module.css'

interface ReasonFieldProps {
  ref?: Ref<HTMLTextAreaElement>
  label: string
  placeholder: string
  value: string
  onChange: (value: string) => void
  onSubmit: () => void
}

/** Words for the agent that go with a refusal. Enter sends them. */
export function ReasonField(props: ReasonFieldProps): ReactElement {
  const { label, onChange, onSubmit, ...field } = props
  return (
    <textarea
      {...field}
      aria-label={label}
      className={`field ${styles.reason}`}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey) return
        event.preventDefault()
        if (field.value.trim()) onSubmit()
      }}
    />
  )
}
