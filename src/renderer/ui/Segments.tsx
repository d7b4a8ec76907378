import { RadioGroup } from 'radix-ui'
import type { ReactElement } from 'react'
import styles from './Segments.module.css'

interface SegmentsProps<Value extends string> {
  label: string
  options: Record<Value, string>
  value: Value
  disabled?: boolean
  onChange: (value: Value) => void
}

/** One choice among a few, side by side. */
export function Segments<Value extends string>(props: SegmentsProps<Value>): ReactElement {
  const { label, options, value, disabled, onChange } = props
  return (
    <RadioGroup.Root
      aria-label={label}
      className={styles.segments}
      value={value}
      disabled={disabled}
      onValueChange={(next) => onChange(next as Value)}
    >
      {Object.entries<string>(options).map(([option, text]) => (
        <RadioGroup.Item key={option} value={option}>
          {text}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  )
}
