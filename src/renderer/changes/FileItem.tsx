import { memo, useCallback, type ReactElement } from 'react'
import type { FileRow, GroupName } from '../../shared/changes.ts'
import { FileHistoryButton } from '../review/FileHistoryButton.tsx'
import { useThread } from '../thread/context.ts'
import { IconButton } from '../ui/Button.tsx'
import { LineCounts } from '../ui/LineCounts.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLatest } from '../ui/use-latest.ts'
import { ACTIONS, pressing } from './actions.ts'
import { FileDiffs } from './FileDiffs.tsx'
import styles from './Files.module.css'
import { loadChanges } from './load.ts'
import { changeView, fileKey, useView, type ViewScope } from './view.ts'

const MARKS = { created: '+', modified: '~', deleted: '−', renamed: '→', conflicted: '!' }

interface FileItemProps {
  scope: ViewScope
  group: GroupName
  file: FileRow
}

function File({ scope, group, file }: FileItemProps): ReactElement {
  const thread = useThread()
  const { threadId } = thread
  const { path, from, change, version, counts, remark } = file
  const key = fileKey(group, path)
  const isOpen = useView(threadId, ({ open }) => open[key] ?? false)
  const { value, error, reload } = useLatest(
    useCallback(async () => {
      return isOpen ? loadChanges(threadId, scope, group, { path, from, version }) : null
    }, [isOpen, threadId, scope, group, path, from, version]),
  )
  // An open diff is what the person goes by, and it can lag behind its row.
  const seen = (isOpen && value?.version) || version
  const note = [from && `from ${from}`, remark].filter(Boolean).join(' · ')
  return (
    <li data-file>
      <div className={styles.row}>
        <button
          type="button"
          data-row
          className={styles.file}
          aria-expanded={isOpen}
          onClick={() =>
            changeView(threadId, ({ open }) => ({ open: { ...open, [key]: !isOpen } }))
          }
        >
          <code role="img" aria-label={change} className={styles.mark} data-change={change}>
            {MARKS[change]}
          </code>
          <code className={styles.path} title={path}>
            <bdi>{path}</bdi>
          </code>
          {note && <small title={note}>{note}</small>}
          {counts && (!note || counts.added + counts.removed > 0) && <LineCounts {...counts} />}
          {!counts && !note && <small>no text</small>}
        </button>
        <FileHistoryButton path={path} />
        {ACTIONS[group].map((action) => (
          <IconButton
            key={action.verb}
            icon={action.icon}
            label={`${action.verb} ${path}`}
            onClick={pressing(action, thread, { type: 'file', path, from, version: seen })}
          />
        ))}
      </div>
      {isOpen && (
        <div className={styles.diffs}>
          {error && <Failed title="The diff didn't load" message={error} onRetry={reload} />}
          {value ? <FileDiffs group={group} file={file} changes={value} /> : !error && <Loading />}
        </div>
      )}
    </li>
  )
}

/** Every look at the repository brings new objects, nearly always for the same files. */
export const FileItem = memo(File, (a, b) => JSON.stringify(a) === JSON.stringify(b))
