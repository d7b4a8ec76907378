import type { ReactElement } from 'react'
import { CopyButton } from '../code/CopyButton.tsx'
import styles from './Copyable.module.css'

interface CopyableProps {
  /** Names the text, for a screen reader. */
  label: string
  /** The button's label, if "Copy the" and the name won't do. */
  copyLabel?: string
  text: string
}

/** A command, an address or a key, to be pasted elsewhere. */
export function Copyable({ label, copyLabel, text }: CopyableProps): ReactElement {
  return (
    <div className={styles.copyable}>
      <pre role="group" aria-label={label}>
        {text}
      </pre>
      <CopyButton text={text} label={copyLabel ?? `Copy the ${label.toLowerCase()}`} />
    </div>
  )
}
