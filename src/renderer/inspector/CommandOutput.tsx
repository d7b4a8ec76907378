import { useCallback, useEffect, useLayoutEffect, useRef, useState, type ReactElement } from 'react'
import { on } from '../bridge.ts'
import { Pager } from '../code/Pager.tsx'
import { describeStretch } from '../code/pages.ts'
import { findable, type Seek } from '../find/matches.ts'
import { useSeek } from '../find/store.ts'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLatest } from '../ui/use-latest.ts'
import styles from './Inspector.module.css'
import { loadStretch, STRETCH_LENGTH, type Stretch, type Wanted } from './output-stretch.ts'

interface OutputTextProps {
  stretch: Stretch
  live: boolean
  match: Stretch['match']
  /** The person scrolled away from the end, or back to it. */
  onAtEnd: (atEnd: boolean) => void
}

function OutputText({ stretch, live, match, onAtEnd }: OutputTextProps): ReactElement {
  const box = useRef<HTMLPreElement>(null)
  useLayoutEffect(() => {
    if (live) box.current?.scrollTo({ top: box.current.scrollHeight })
  }, [live, stretch])
  return (
    <pre
      ref={box}
      role="log"
      aria-label="Output"
      aria-live="off"
      tabIndex={0}
      className={styles.output}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        onAtEnd(scrollHeight - clientHeight - scrollTop < 2)
      }
      {...findable(match)}
    >
      {stretch.runs.map(({ text, style }, index) => (
        <span key={index} style={style}>
          {text}
        </span>
      ))}
    </pre>
  )
}

/** A bounded stretch of a command's output. It follows the end until the person looks elsewhere. */
export function CommandOutput({ actionId }: { actionId: string }): ReactElement {
  const seek = useSeek(actionId, 'output')
  // `turns` counts the person's page turns: each starts at the top of its page.
  const [view, setView] = useState<{ wanted: Wanted; seek: Seek | null; turns: number }>({
    wanted: 'end',
    seek: null,
    turns: 0,
  })
  if (seek && seek !== view.seek) setView({ ...view, wanted: seek, seek })
  const { wanted, turns } = view
  const { value, error, fresh, reload } = useLatest(
    useCallback(() => loadStretch(actionId, wanted), [actionId, wanted]),
  )
  useEffect(() => {
    if (typeof wanted === 'object') return
    return on('thread.items', ({ outputs }) => {
      if (outputs.some((output) => output.actionId === actionId)) reload()
    })
  }, [actionId, wanted, reload])

  if (error) return <Failed title="The output did not load" message={error} onRetry={reload} />
  if (!value) return <Loading />
  if (value.total === 0) return <p className={styles.note}>No output.</p>

  const { from, to, total } = value
  const pages = Math.max(Math.ceil(total / STRETCH_LENGTH), from > 0 ? 2 : 1)
  const start = typeof wanted === 'number' ? wanted : from
  const page = wanted === 'end' ? pages - 1 : Math.min(Math.ceil(start / STRETCH_LENGTH), pages - 1)
  const turnTo = (next: number): void =>
    setView({ seek, turns: turns + 1, wanted: next === pages - 1 ? 'end' : next * STRETCH_LENGTH })
  const onAtEnd = (atEnd: boolean): void => {
    if (!atEnd && wanted === 'end' && fresh) setView({ ...view, wanted: from })
    if (atEnd && wanted !== 'end' && to === total && fresh && !seek)
      setView({ ...view, wanted: 'end' })
  }
  return (
    <>
      <Pager
        note={describeStretch('Characters', from + 1, to, total)}
        page={page}
        pages={pages}
        onPage={turnTo}
      />
      <OutputText
        key={turns}
        stretch={value}
        live={wanted === 'end'}
        match={seek && fresh ? value.match : null}
        onAtEnd={onAtEnd}
      />
    </>
  )
}
