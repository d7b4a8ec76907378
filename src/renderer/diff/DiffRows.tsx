import { Fragment, type CSSProperties, type ReactElement } from 'react'
import { LineText } from '../code/LineText.tsx'
import type { ColouredLine } from '../code/segments.ts'
import { useColours } from '../code/use-colours.ts'
import styles from './DiffView.module.css'
import type { DiffRow } from './layout.ts'

const SIGNS = { insert: '+', delete: '-', context: '' }

export type Gutter = 'oldNumber' | 'newNumber'

interface LineProps {
  row: DiffRow
  gutters: Gutter[]
  colours: ColouredLine | undefined
  /** The second showing of an unchanged line, side by side. */
  repeat?: boolean
  style?: CSSProperties
}

function Line({ row, gutters, colours, repeat, style }: LineProps): ReactElement {
  const Text = ({ insert: 'ins', delete: 'del', context: 'span' } as const)[row.type]
  return (
    <div className={styles.line} data-type={row.type} data-find-skip={repeat} style={style}>
      <span className={styles.gutter} data-find-skip aria-hidden>
        {gutters.map((gutter) => (
          <span key={gutter}>{row[gutter]}</span>
        ))}
        <b>{SIGNS[row.type]}</b>
      </span>
      <Text className={styles.text}>
        <LineText text={row.text} colours={colours} marks={row.marks} />
        {row.noNewline && <small data-find-skip>no newline at end of file</small>}
      </Text>
    </div>
  )
}

/** Each version is coloured as a text of its own, with blank lines where the other has its own. */
function useVersionColours(
  rows: DiffRow[],
  path: string,
  without: DiffRow['type'],
): ColouredLine[] {
  return useColours(rows.map((row) => (row.type === without ? '' : row.text)).join('\n'), path)
}

/** Grid rows for side by side. The elements stay in unified order, which is the order of find. */
function placeSideBySide(rows: DiffRow[]): number[] {
  let [left, right] = [0, 0]
  return rows.map(({ type, afterGap }) => {
    if (afterGap) left = right = Math.max(left, right) + 1
    if (type === 'context') return (left = right = Math.max(left, right) + 1)
    return type === 'delete' ? ++left : ++right
  })
}

interface DiffRowsProps {
  rows: DiffRow[]
  path: string
  gutters: Gutter[]
  sideBySide: boolean
}

export function DiffRows({ rows, path, gutters, sideBySide }: DiffRowsProps): ReactElement {
  const before = useVersionColours(rows, path, 'insert')
  const after = useVersionColours(rows, path, 'delete')
  const gridRows = sideBySide ? placeSideBySide(rows) : []
  const highest = Math.max(
    0,
    ...rows.map((row) => Math.max(row.oldNumber ?? 0, row.newNumber ?? 0)),
  )
  const style = { '--digits': Math.max(2, String(highest).length) } as CSSProperties
  return (
    <div className={styles.rows} data-side-by-side={sideBySide} style={style}>
      {rows.map((row, index) => {
        const colours = (row.type === 'delete' ? before : after)[index]
        const gridRow = gridRows[index]
        return (
          <Fragment key={index}>
            {row.afterGap && (
              <div
                role="separator"
                aria-label="Unchanged lines left out"
                className={styles.gap}
                style={{ gridRow: gridRow && gridRow - 1 }}
              />
            )}
            {!sideBySide && <Line row={row} gutters={gutters} colours={colours} />}
            {sideBySide && row.type !== 'insert' && (
              <Line
                row={row}
                gutters={['oldNumber']}
                colours={colours}
                style={{ gridRow, gridColumn: 1 }}
              />
            )}
            {sideBySide && row.type !== 'delete' && (
              <Line
                row={row}
                gutters={['newNumber']}
                colours={colours}
                repeat={row.type === 'context' || undefined}
                style={{ gridRow, gridColumn: 2 }}
              />
            )}
          </Fragment>
        )
      })}
    </div>
  )
}
