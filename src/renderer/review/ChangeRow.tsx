import { useCallback, type ReactElement } from 'react'
import type { ThreadChange } from '../../shared/review.ts'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { LineCounts } from '../ui/LineCounts.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLatest } from '../ui/use-latest.ts'
import { FileHistoryButton } from './FileHistoryButton.tsx'
import { FilePath } from './FilePath.tsx'
import { PartView } from './PartView.tsx'
import styles from './review.module.css'

const MARKS = {
  created: { sign: '+', name: 'new' },
  modified: { sign: '~', name: 'changed' },
  deleted: { sign: '−', name: 'deleted' },
}

function remarkOn({ doubt, shared }: ThreadChange): string | null {
  if (doubt) return "may be another's"
  return shared ? 'others changed it too' : null
}

function Parts({ file }: { file: ThreadChange }): ReactElement {
  const { threadId } = useThread()
  const { path, version, doubt, earlierUnknown } = file
  const { value, error, reload } = useLatest(
    useCallback(
      async () => ({ version, parts: await call('review.diff', { threadId, path }) }),
      [threadId, path, version],
    ),
  )
  if (error) return <Failed title="The change did not load" message={error} onRetry={reload} />
  if (!value) return <Loading />
  return (
    <div className={styles.parts}>
      {doubt && <p className={styles.note}>Belay can&apos;t tell who wrote this: {doubt}.</p>}
      {value.parts.map((part, index) => (
        <PartView key={index} {...part} />
      ))}
      {value.parts.length === 0 && (
        <p className={styles.note}>
          {earlierUnknown
            ? 'Its earlier content is unknown, so there is nothing to show.'
            : "Nothing of this thread's change is left."}
        </p>
      )}
    </div>
  )
}

interface ChangeRowProps {
  file: ThreadChange
  open: boolean
  tabIndex: 0 | -1
  onToggle: () => void
}

export function ChangeRow({ file, open, tabIndex, onToggle }: ChangeRowProps): ReactElement {
  const { path, change, lines, earlierUnknown } = file
  const remark = remarkOn(file)
  const { sign, name } = MARKS[change]
  return (
    <>
      <div className={styles.withHistory}>
        <button
          type="button"
          className={styles.row}
          tabIndex={tabIndex}
          aria-expanded={open}
          onClick={onToggle}
        >
          <code role="img" aria-label={name} className={styles.mark} data-state={change}>
            {sign}
          </code>
          <FilePath path={path} />
          {remark && <small>{remark}</small>}
          {lines ? (
            <LineCounts {...lines} />
          ) : (
            <small>{earlierUnknown ? 'earlier content unknown' : 'no text'}</small>
          )}
        </button>
        <FileHistoryButton path={path} tabIndex={tabIndex} />
      </div>
      {open && <Parts file={file} />}
    </>
  )
}
