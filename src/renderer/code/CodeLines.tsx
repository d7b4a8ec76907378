import { useMemo, useState, type ReactElement } from 'react'
import { findable, type Seek } from '../find/matches.ts'
import { stopIfScrolls } from '../ui/focus.ts'
import styles from './code.module.css'
import { LineText } from './LineText.tsx'
import { Pager } from './Pager.tsx'
import { describePage, locate, paginate } from './pages.ts'
import { useColours } from './use-colours.ts'

interface CodeLinesProps {
  text: string
  /** A language's name or a file's path. */
  language?: string
  /** Numbers the lines, from this one. */
  startLine?: number
  /** Given if find searches this text: the current match, or null while that is elsewhere. */
  seek?: Seek | null
}

/** Text of any size, a page at a time. */
export function CodeLines({ text, language = '', startLine, seek }: CodeLinesProps): ReactElement {
  const pages = useMemo(() => paginate(text.replace(/\n$/, '').split('\n')), [text])
  const match = useMemo(() => (seek ? locate(pages, seek) : null), [pages, seek])
  const [chosen, setChosen] = useState({ page: 0, match: null as typeof match })
  if (match && match !== chosen.match) setChosen({ page: match.page, match })

  const page = Math.min(chosen.page, pages.length - 1)
  const lines = pages[page] ?? []
  const colours = useColours(lines.map((line) => line.text).join('\n'), language)
  const digits = String((startLine ?? 0) + (lines.at(-1)?.index ?? 0)).length
  return (
    <>
      <Pager
        note={describePage(pages, page)}
        page={page}
        pages={pages.length}
        onPage={(next) => setChosen({ page: next, match })}
      />
      <pre
        key={page}
        ref={stopIfScrolls}
        className={styles.lines}
        {...(seek !== undefined && findable(match?.page === page ? match : null))}
      >
        {lines.map((line, index) => (
          <div key={index} className={styles.line}>
            {startLine !== undefined && (
              <span className={styles.number} style={{ width: `${digits}ch` }} data-find-skip>
                {line.continued ? '…' : startLine + line.index}
              </span>
            )}
            <span className={styles.text}>
              <LineText text={line.text} colours={colours[index]} />
            </span>
          </div>
        ))}
      </pre>
    </>
  )
}
