import { Fragment, useId, type CSSProperties, type ReactElement, type ReactNode } from 'react'
import { LineText } from '../code/LineText.tsx'
import type { ColouredLine } from '../code/segments.ts'
import { useColours } from '../code/use-colours.ts'
import { CommentButton } from './CommentButton.tsx'
import styles from './DiffView.module.css'
import type { DiffExtras, DiffLine } from './extras.ts'
import type { DiffRow } from './layout.ts'

const SIGNS = { insert: '+', delete: '-', context: '' }

export type Gutter = 'oldNumber' | 'newNumber'

interface LineProps {
  row: DiffRow
  gutters: Gutter[]
  colours: ColouredLine | undefined
  /** The second showing of an unchanged line, side by side. */
  repeat?: boolean
  button: ReactNode
  style?: CSSProperties
}

function Line({ row, gutters, colours, repeat, button, style }: LineProps): ReactElement {
  const Text = ({ insert: 'ins', delete: 'del', context: 'span' } as const)[row.type]
  return (
    <div className={styles.line} data-type={row.type} data-find-skip={repeat} style={style}>
      {button}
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
    if (afterGap) left = right = Math.max(left, right)
    if (type === 'context') return (left = right = Math.max(left, right) + 1)
    return type === 'delete' ? ++left : ++right
  })
}

/** Each line has four grid rows: the bar above it, itself, and what is below it on either side. */
const gridRowOf = (line: number | undefined, slot: number): number | undefined =>
  line && line * 4 + slot

/** Null for the later pieces of a very long line. */
function lineOf({ type, text, oldNumber, newNumber }: DiffRow): DiffLine | null {
  const number = newNumber ?? oldNumber
  return number === undefined ? null : { number, text, removed: type === 'delete' }
}

interface DiffRowsProps extends DiffExtras {
  rows: DiffRow[]
  path: string
  gutters: Gutter[]
  sideBySide: boolean
}

export function DiffRows(props: DiffRowsProps): ReactElement {
  const { rows, path, gutters, sideBySide, hunkActions, onComment, belowLine } = props
  const id = useId()
  const before = useVersionColours(rows, path, 'insert')
  const after = useVersionColours(rows, path, 'delete')
  const places = sideBySide ? placeSideBySide(rows) : []
  const highest = Math.max(
    0,
    ...rows.map((row) => Math.max(row.oldNumber ?? 0, row.newNumber ?? 0)),
  )
  const style = { '--digits': Math.max(2, String(highest).length) } as CSSProperties
  return (
    <div className={styles.rows} data-side-by-side={sideBySide} style={style}>
      {rows.map((row, index) => {
        const isRemoved = row.type === 'delete'
        const colours = (isRemoved ? before : after)[index]
        const at = (slot: number, gridColumn?: number): CSSProperties => ({
          gridRow: gridRowOf(places[index], slot),
          gridColumn,
        })
        const opensHunk = index === 0 || row.afterGap
        const line = lineOf(row)
        const buttonId = `${id}-${index}`
        const button = line && onComment && (
          <CommentButton id={buttonId} line={line} isTabStop={opensHunk} onComment={onComment} />
        )
        const below = line && belowLine?.(line, () => document.getElementById(buttonId)?.focus())
        return (
          <Fragment key={index}>
            {hunkActions && opensHunk && (
              <div className={styles.hunk} style={at(0)}>
                <span>Hunk {row.hunk + 1}</span>
                {hunkActions(row.hunk)}
              </div>
            )}
            {!hunkActions && row.afterGap && (
              <div
                role="separator"
                aria-label="Unchanged lines left out"
                className={styles.gap}
                style={at(0)}
              />
            )}
            {!sideBySide && <Line row={row} gutters={gutters} colours={colours} button={button} />}
            {sideBySide && row.type !== 'insert' && (
              <Line
                row={row}
                gutters={['oldNumber']}
                colours={colours}
                button={isRemoved && button}
                style={at(1, 1)}
              />
            )}
            {sideBySide && !isRemoved && (
              <Line
                row={row}
                gutters={['newNumber']}
                colours={colours}
                button={button}
                repeat={row.type === 'context' || undefined}
                style={at(1, 2)}
              />
            )}
            {below && (
              <div className={styles.below} style={at(isRemoved ? 2 : 3)}>
                {below}
              </div>
            )}
          </Fragment>
        )
      })}
    </div>
  )
}
