import { useCallback, useEffect, type KeyboardEvent, type ReactElement } from 'react'
import { formatDuration, plural } from '../../shared/format.ts'
import type { Segment } from '../../shared/timeline.ts'
import { call, on } from '../bridge.ts'
import { colourOf } from '../conversation/ActionLook.tsx'
import { useIsDrawn } from '../conversation/drawn.ts'
import { useInspector } from '../inspector/store.ts'
import { useThread } from '../thread/context.ts'
import { useLatest } from '../ui/use-latest.ts'
import { showThread } from '../workspace/navigation.ts'
import styles from './Timeline.module.css'

/** As many as stay wide enough to see and to press in the narrowest window. */
const SEGMENTS = 60
/** Beyond this the marks between turns would crowd out the actions. */
const MOST_TURN_MARKS = 20

function describe({ label, count, failed, waiting, durationMs }: Segment): string {
  const time = durationMs >= 1000 && formatDuration(durationMs)
  const parts =
    count === 1
      ? [label, failed > 0 && 'failed']
      : [plural(count, 'action'), failed > 0 && `${failed} failed`]
  return [...parts, waiting && 'awaiting reply', time].filter(Boolean).join(' · ')
}

/** The square root lets a long command stand out without hiding the quick ones. */
const widthOf = ({ durationMs, count }: Segment): number => Math.sqrt(durationMs + 300 * count)

function moveFocus(event: KeyboardEvent): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')]
  const at = buttons.findIndex((button) => button === event.target)
  const moves: Record<string, number> = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    Home: 0,
    End: buttons.length - 1,
  }
  const next = buttons[moves[event.key] ?? -1]
  if (next) event.preventDefault()
  next?.focus()
}

const TRACK = <div className={styles.track} />

function Segments(): ReactElement {
  const { threadId } = useThread()
  const selected = useInspector((inspector) => inspector.selected[threadId])
  const {
    value: segments = [],
    error,
    reload,
  } = useLatest(
    useCallback(() => call('actions.timeline', { threadId, segments: SEGMENTS }), [threadId]),
  )
  useEffect(
    () =>
      on('thread.items', (delta) => {
        if (delta.threadId === threadId && delta.items.some(({ type }) => type === 'action'))
          reload()
      }),
    [threadId, reload],
  )
  if (error) {
    return (
      <p role="alert" className={`${styles.problem} truncate`} title={error}>
        The timeline did not load. {error}
      </p>
    )
  }
  if (segments.length === 0) return TRACK
  const markTurns = segments.filter(({ startsTurn }) => startsTurn).length <= MOST_TURN_MARKS
  const tabStop = segments.find(({ actionId }) => actionId === selected) ?? segments.at(-1)
  return (
    <div role="toolbar" aria-label="Timeline" className={styles.timeline} onKeyDown={moveFocus}>
      {segments.map((segment, index) => (
        <button
          key={index}
          type="button"
          tabIndex={segment === tabStop ? 0 : -1}
          aria-label={`Go to: ${describe(segment)}`}
          title={describe(segment)}
          aria-current={segment.actionId === selected}
          data-turn={markTurns && segment.startsTurn}
          data-failed={segment.failed > 0 && (segment.failed === segment.count ? 'all' : 'some')}
          style={{
            flexGrow: widthOf(segment),
            color: segment.waiting ? 'var(--wait)' : colourOf(segment.kind),
          }}
          onClick={() => showThread(threadId, { itemId: segment.actionId })}
        />
      ))}
    </div>
  )
}

/** The thread's actions by kind and duration. It has its room before it has them, so that no row moves. */
export function Timeline(): ReactElement {
  const isDrawn = useIsDrawn(useThread().threadId)
  return <div className={styles.room}>{isDrawn ? <Segments /> : TRACK}</div>
}
