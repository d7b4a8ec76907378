import type { ReactElement } from 'react'
import { CodeLines } from '../code/CodeLines.tsx'
import { CopyButton } from '../code/CopyButton.tsx'
import type { Seek } from '../find/matches.ts'
import styles from './Inspector.module.css'

interface TextSectionProps {
  title: string
  /** Null for a result that hasn't come. */
  text: string | null
  language?: string
  copy?: boolean
  seek?: Seek | null
}

export function TextSection({ title, text, language, copy, seek }: TextSectionProps): ReactElement {
  return (
    <section aria-label={title} className={styles.section}>
      <h3>{title}</h3>
      {copy && text && <CopyButton text={text} label={`Copy ${title.toLowerCase()}`} />}
      <div className={`${styles.box} ${styles.bounded}`}>
        {text ? (
          <CodeLines text={text} language={language} seek={seek} />
        ) : (
          <p className={styles.note}>{text === null ? 'None yet.' : 'Empty.'}</p>
        )}
      </div>
    </section>
  )
}
