import { lazy, Suspense, type ReactElement } from 'react'
import { FormatBoundary } from './FormatBoundary.tsx'
import styles from './Markdown.module.css'

const Blocks = lazy(async () => ({ default: (await import('./Blocks.tsx')).Blocks }))

/** Parsing more than this at once would hold up the window for seconds. */
const MAX_LENGTH = 300_000

export function PlainText({ text }: { text: string }): ReactElement {
  return <p className={styles.plain}>{text}</p>
}

export interface MarkdownProps {
  text: string
  /** More text is on its way, so finished blocks are kept apart and not parsed again. */
  streaming?: boolean
}

export function Markdown({ text, streaming }: MarkdownProps): ReactElement {
  const plain = <PlainText text={text} />
  return (
    <div className={styles.markdown}>
      {text.length > MAX_LENGTH ? (
        plain
      ) : (
        <FormatBoundary plain={plain}>
          <Suspense fallback={plain}>
            <Blocks text={text} streaming={streaming} />
          </Suspense>
        </FormatBoundary>
      )}
    </div>
  )
}
