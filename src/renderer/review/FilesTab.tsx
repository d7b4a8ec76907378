import { FileMinus, FilePen, FilePlus, Files, FileText } from 'lucide-react'
import { useCallback, useMemo, type ReactElement } from 'react'
import { formatCount } from '../../shared/format.ts'
import { captionOf, type AccessedFile, type ThreadReview } from '../../shared/review.ts'
import { call } from '../bridge.ts'
import { RowList } from '../history/RowList.tsx'
import { useThread } from '../thread/context.ts'
import { LineCounts } from '../ui/LineCounts.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useLatest } from '../ui/use-latest.ts'
import { showThread } from '../workspace/navigation.ts'
import { FileHistoryButton } from './FileHistoryButton.tsx'
import { FilePath } from './FilePath.tsx'
import styles from './review.module.css'
import { useReview } from './store.ts'

const PAGE = 100
const ICONS = { created: FilePlus, modified: FilePen, deleted: FileMinus, read: FileText }
const TAKEN_BACK = { none: '', some: ' · partly taken back', all: ' · taken back' }

type FileAt = (index: number) => Promise<AccessedFile | undefined>

/** Fetches only the pages that come on screen. */
function pagesOf(threadId: string, { accessed }: ThreadReview): FileAt {
  const pages = new Map<number, Promise<AccessedFile[]>>()
  return async (index) => {
    const from = index - (index % PAGE)
    const limit = Math.min(PAGE, accessed - from)
    const page = pages.get(from) ?? call('review.files', { threadId, from, limit })
    pages.set(from, page)
    return (await page)[index - from]
  }
}

function FileRow(props: { fileAt: FileAt; index: number; tabIndex: 0 | -1 }): ReactElement {
  const { fileAt, index, tabIndex } = props
  const { threadId } = useThread()
  const { reload } = useReview()
  const { value: file, error } = useLatest(useCallback(() => fileAt(index), [fileAt, index]))
  const Icon = ICONS[file?.state ?? 'read']
  return (
    <div className={styles.withHistory}>
      <button
        type="button"
        className={styles.file}
        tabIndex={tabIndex}
        data-taken-back={file?.takenBack === 'all'}
        onClick={() => (file ? showThread(threadId, { itemId: file.lastActionId }) : reload())}
      >
        {file ? (
          <>
            <Icon aria-hidden className={styles.mark} data-state={file.state} />
            <FilePath path={file.path} />
            {file.lines && <LineCounts {...file.lines} />}
            <small className="truncate">
              {captionOf(file) + TAKEN_BACK[file.takenBack]}
              {file.doubted && " · may be another's"}
            </small>
          </>
        ) : (
          <small className="truncate">
            {error ? `This row did not load: ${error}` : 'Loading…'}
          </small>
        )}
      </button>
      {file && <FileHistoryButton path={file.path} tabIndex={tabIndex} />}
    </div>
  )
}

function FileRows({ review }: { review: ThreadReview }): ReactElement {
  const { threadId } = useThread()
  const fileAt = useMemo(() => pagesOf(threadId, review), [threadId, review])
  const rows = useMemo(() => [...Array(review.accessed).keys()], [review.accessed])
  return (
    <RowList
      label="Files"
      rows={rows}
      rowHeight={46}
      className={styles.files}
      keyOf={(index) => index}
    >
      {(index, _, tabIndex) => <FileRow fileAt={fileAt} index={index} tabIndex={tabIndex} />}
    </RowList>
  )
}

export function FilesTab(): ReactElement {
  const { value, error, reload } = useReview()
  if (error) return <Failed title="The files did not load" message={error} onRetry={reload} />
  if (!value) return <Loading />
  if (value.accessed > 0) return <FileRows review={value} />
  return (
    <Empty icon={Files} title="No files yet">
      Every file that this thread reads or changes is listed here.
    </Empty>
  )
}

export function FilesLabel(): string {
  const { value } = useReview()
  return value ? `Files (${formatCount(value.accessed)})` : 'Files'
}
