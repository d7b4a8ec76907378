import { Columns2 } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import { create } from 'zustand'
import type { FileDiff } from '../../shared/diff.ts'
import { Pager } from '../code/Pager.tsx'
import { lazyWorker } from '../code/worker-client.ts'
import { findable, type Seek } from '../find/matches.ts'
import { IconButton } from '../ui/Button.tsx'
import { stopIfScrolls } from '../ui/focus.ts'
import { LineCounts } from '../ui/LineCounts.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLatest } from '../ui/use-latest.ts'
import { DiffRows, type Gutter } from './DiffRows.tsx'
import styles from './DiffView.module.css'
import type { DiffExtras } from './extras.ts'
import type { layOutDiff, Wanted } from './layout.ts'

const withLayout = lazyWorker<typeof layOutDiff>(
  () => new Worker(new URL('./diff.worker.ts', import.meta.url), { type: 'module' }),
)

/** One choice for every diff in the window. */
const useSideBySide = create<boolean>(() => false)

const GUTTERS: Record<FileDiff['change'], Gutter[]> = {
  created: ['newNumber'],
  modified: ['oldNumber', 'newNumber'],
  deleted: ['oldNumber'],
}

interface DiffViewProps extends DiffExtras {
  diff: FileDiff
  /** What the diff was computed against. The file's path stands in for it. */
  caption?: string
  maxHeight?: number
  /** Given if find searches this diff: the current match, or null while that is elsewhere. */
  seek?: Seek | null
}

function DiffBody(props: DiffViewProps): ReactElement {
  const { diff, maxHeight, seek, hunkActions, onComment, belowLine } = props
  const sideBySide = useSideBySide() && diff.change === 'modified'
  const [view, setView] = useState<{ wanted: Wanted; seek?: Seek | null }>({ wanted: 0 })
  if (seek && seek !== view.seek) setView({ wanted: seek, seek })
  const { hunks } = diff
  const { wanted } = view
  const { value, error, fresh, reload } = useLatest(
    useCallback(() => withLayout((layOut) => layOut(hunks, wanted)), [hunks, wanted]),
  )
  // While newer hunks are laid out, the buttons must still mean the ones on show.
  const [shown, setShown] = useState({ hunkActions })
  if (fresh && shown.hunkActions !== hunkActions) setShown({ hunkActions })

  if (error) return <Failed title="The diff can't be shown" message={error} onRetry={reload} />
  if (!value) return <Loading />
  return (
    <>
      <Pager
        note={value.note}
        page={typeof wanted === 'number' ? wanted : value.page}
        pages={value.pages}
        onPage={(page) => setView({ wanted: page, seek })}
      />
      <div
        key={value.page}
        ref={stopIfScrolls}
        className={styles.scroller}
        style={{ maxHeight }}
        {...(seek !== undefined && findable(seek && fresh ? value.match : null))}
      >
        <DiffRows
          rows={value.rows}
          path={diff.path}
          gutters={GUTTERS[diff.change]}
          sideBySide={sideBySide}
          {...{ ...shown, onComment, belowLine }}
        />
      </div>
    </>
  )
}

function whyNoLines({ binary, change }: FileDiff): string {
  if (binary) return 'A binary file: there is no text to show.'
  return change === 'modified' ? 'The text is unchanged.' : 'The file is empty.'
}

export function DiffView(props: DiffViewProps): ReactElement {
  const { diff, caption = diff.path } = props
  const sideBySide = useSideBySide()
  const hasLines = diff.hunks !== ''
  return (
    <figure className={styles.diff} aria-label={`Changes to ${diff.path}`}>
      <figcaption className={styles.caption}>
        <span className="truncate" title={caption}>
          {caption}
        </span>
        {!diff.binary && <LineCounts added={diff.added} removed={diff.removed} />}
        {hasLines && diff.change === 'modified' && (
          <IconButton
            icon={Columns2}
            label="Side by side"
            aria-pressed={sideBySide}
            onClick={() => useSideBySide.setState(!sideBySide, true)}
          />
        )}
      </figcaption>
      {hasLines ? (
        <DiffBody key={diff.path} {...props} />
      ) : (
        <p className={styles.note}>{whyNoLines(diff)}</p>
      )}
    </figure>
  )
}
