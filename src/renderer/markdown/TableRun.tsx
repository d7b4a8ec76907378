import { createContext, use, useEffect, useMemo, useRef, useState, type ReactElement } from 'react'
import { stopIfScrolls } from '../ui/focus.ts'
import { Formatted } from './Formatted.tsx'
import styles from './Markdown.module.css'
import type { TableRun as Run } from './runs.ts'
import stretchStyles from './stretches.module.css'
import { Stretches, type StretchKind } from './Stretches.tsx'

const GROUP_SIZE = 8

interface Columns {
  widths: number[]
  widen: (widths: number[]) => void
}

/** Null while there is only one table, which needs no lining up. */
const SharedColumns = createContext<Columns | null>(null)

function Table({ pieces, hasHead }: { pieces: string[]; hasHead: boolean }): ReactElement {
  const { widths = [], widen } = use(SharedColumns) ?? {}
  const table = useRef<HTMLTableElement>(null)
  // A table starts with an open piece, which may have no row yet.
  const [hasRow, setHasRow] = useState(false)
  if (!hasRow && /^\n*.+\n.+\n\|/.test(pieces[0] ?? '')) setHasRow(true)
  useEffect(() => {
    if (!widen || !hasRow) return
    const sizes = new ResizeObserver(() => {
      const cells = [...(table.current?.rows[0]?.cells ?? [])]
      widen(cells.map((cell) => cell.getBoundingClientRect().width))
    })
    for (const cell of table.current?.rows[0]?.cells ?? []) sizes.observe(cell)
    return () => sizes.disconnect()
  }, [widen, hasRow])
  return (
    <table ref={table}>
      {widths.length > 0 && (
        <colgroup>
          {widths.map((minWidth, index) => (
            <col key={index} style={{ minWidth }} />
          ))}
        </colgroup>
      )}
      {hasHead && <Formatted text={pieces[0] ?? ''} part="thead" />}
      {pieces.map((text, index) => (
        <Formatted key={index} text={text} part="tbody" />
      ))}
    </table>
  )
}

const ROWS: StretchKind<string> = {
  draw: (pieces, first) => <Table pieces={pieces} hasHead={first === 0} />,
  groupSize: GROUP_SIZE,
  isSame: Object.is,
  className: stretchStyles.wide,
}

/** Half a pixel is within what a table's own rounding can add. */
const widest = (known: number[], seen: number[]): number[] =>
  seen.some((width, index) => width > (known[index] ?? 0) + 0.5)
    ? seen.map((width, index) => Math.max(width, known[index] ?? 0))
    : known

/**
 * A long table that is streaming. The browser lays out all of a table's rows for each new one, so it is
 * drawn as several, whose columns are as wide as the widest's.
 */
export function TableRun({ run: { settled, open } }: { run: Run }): ReactElement {
  const [widths, setWidths] = useState<number[]>([])
  const [widen] = useState(() => (seen: number[]) => setWidths((known) => widest(known, seen)))
  const columns = useMemo(() => ({ widths, widen }), [widths, widen])
  return (
    <div ref={stopIfScrolls} className={styles.table}>
      <SharedColumns value={settled.length < GROUP_SIZE ? null : columns}>
        <Stretches kind={ROWS} parts={[...settled, open]} />
      </SharedColumns>
    </div>
  )
}
