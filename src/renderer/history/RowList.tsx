import { useEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { isTextField } from '../ui/fields.ts'

const PAGE = 10
const CONTROLS = 'button:enabled, input:enabled'

interface RowListProps<Row> {
  label: string
  rows: Row[]
  /** A guess, in pixels. */
  rowHeight: number
  className: string | undefined
  /** A row's controls take this `tabIndex`, so that Tab passes through one row and not thousands. */
  children: (row: Row, index: number, tabIndex: 0 | -1) => ReactNode
  keyOf: (row: Row, index: number) => string | number
}

/** A virtual list in which the arrow keys move from row to row. */
export function RowList<Row>(props: RowListProps<Row>): ReactElement {
  const { label, rows, rowHeight, className, children, keyOf } = props
  const scroller = useRef<HTMLDivElement>(null)
  const list = useRef<VirtualizerHandle>(null)
  const [wanted, setWanted] = useState<{ index: number; column?: number }>({ index: 0 })
  const active = Math.max(0, Math.min(wanted.index, rows.length - 1))
  const controlsOf = (index: number): HTMLElement[] => [
    ...(scroller.current?.querySelectorAll<HTMLElement>(`[data-row="${index}"] :is(${CONTROLS})`) ??
      []),
  ]

  useEffect(() => {
    const { index, column } = wanted
    if (column === undefined) return
    list.current?.scrollToIndex(index, { align: 'nearest' })
    let frame = 0
    // A row that was far away stays hidden, and can't take focus, until it has been measured.
    const focus = (tries: number): void => {
      const controls = controlsOf(index)
      const control = controls[column] ?? controls[0]
      control?.focus({ preventScroll: true })
      if (document.activeElement !== control && tries > 0) {
        frame = requestAnimationFrame(() => focus(tries - 1))
      }
    }
    focus(PAGE)
    return () => cancelAnimationFrame(frame)
  }, [wanted])

  const move = (event: KeyboardEvent): void => {
    const column = controlsOf(active).findIndex((control) => control === event.target)
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE }[event.key]
    const index = { Home: 0, End: rows.length - 1 }[event.key] ?? (by && active + by)
    if (index === undefined || column < 0 || isTextField(event.target)) return
    event.preventDefault()
    setWanted({ index: Math.max(0, Math.min(index, rows.length - 1)), column })
  }

  return (
    <div ref={scroller} role="list" aria-label={label} className={className} onKeyDown={move}>
      <Virtualizer
        ref={list}
        data={rows}
        itemSize={rowHeight}
        keepMounted={rows.length > 0 ? [active] : []}
      >
        {(row, index) => (
          <div
            key={keyOf(row, index)}
            role="listitem"
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            data-row={index}
            onFocus={() => index !== active && setWanted({ index })}
          >
            {children(row, index, index === active ? 0 : -1)}
          </div>
        )}
      </Virtualizer>
    </div>
  )
}
