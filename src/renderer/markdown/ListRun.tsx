import type { ReactElement } from 'react'
import { Formatted } from './Formatted.tsx'
import type { ListRun as Run } from './runs.ts'
import styles from './stretches.module.css'
import { Stretches, type StretchKind } from './Stretches.tsx'

interface Piece {
  text: string
  /** Its first item's number, if the list has numbers. */
  start: number | undefined
  loose: boolean
}

function drawList(pieces: Piece[]): ReactElement {
  const start = pieces[0]?.start
  const items = pieces.map(({ text, loose }, index) => (
    <Formatted key={index} text={text} part="items" loose={loose} />
  ))
  if (start === undefined) return <ul>{items}</ul>
  return <ol start={start === 1 ? undefined : start}>{items}</ol>
}

const ITEMS: StretchKind<Piece> = {
  draw: drawList,
  groupSize: 8,
  isSame: (a, b) => a.text === b.text && a.loose === b.loose,
  className: styles.items,
}

/** A long list that is streaming, as several that read as one. */
export function ListRun({ run: { settled, open, starts, loose } }: { run: Run }): ReactElement {
  const pieces = [...settled, open].map((text, index) => ({
    text,
    start: starts?.[index],
    loose: Boolean(loose),
  }))
  return (
    <div>
      <Stretches kind={ITEMS} parts={pieces} />
    </div>
  )
}
