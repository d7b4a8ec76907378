import { lazy, Suspense, useState, type ComponentType, type ReactElement } from 'react'
import { FormatBoundary } from './FormatBoundary.tsx'
import type { Growth } from './growth.ts'
import styles from './Markdown.module.css'

let loaded: ComponentType<MarkdownProps> | undefined

/** Once this has resolved, text is formatted from its first drawing. */
export async function loadMarkdown(): Promise<ComponentType<MarkdownProps>> {
  return (loaded = (await import('./Blocks.tsx')).Blocks)
}

const LazyBlocks = lazy(async () => ({ default: await loadMarkdown() }))

/** Parsing more than this at once would hold up the window for seconds. */
const MAX_LENGTH = 300_000

export function PlainText({ text }: { text: string }): ReactElement {
  return <p className={styles.plain}>{text}</p>
}

export interface MarkdownProps {
  text: string
  /** More text is on its way, so finished blocks are kept apart and not parsed again. */
  streaming?: boolean
  growth?: Growth
}

export function Markdown({ text, streaming, growth }: MarkdownProps): ReactElement {
  const [Blocks] = useState(() => loaded ?? LazyBlocks)
  const plain = <PlainText text={text} />
  return (
    <div className={styles.markdown}>
      {text.length > MAX_LENGTH ? (
        plain
      ) : (
        <FormatBoundary plain={plain}>
          <Suspense fallback={plain}>
            <Blocks text={text} streaming={streaming} growth={growth} />
          </Suspense>
        </FormatBoundary>
      )}
    </div>
  )
}
