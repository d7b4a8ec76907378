import { CircleCheck } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import type { RestoreScope, RestoreTarget } from '../../shared/history.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Segments } from '../ui/Segments.tsx'
import { Empty, Failed, Loading, Spinner } from '../ui/Status.tsx'
import { Warning } from '../ui/Warning.tsx'
import styles from './dialogs.module.css'
import { choiceOf, confirmLabel, type Ticks } from './restore-choice.ts'
import { RestoreNotes } from './RestoreNotes.tsx'
import { quoted, RestoreRows } from './RestoreRows.tsx'
import { useRestore } from './use-restore.ts'
import { formatWhen } from './when.ts'

const SCOPES = { everything: 'Everything since', thread: "Only this thread's changes" }
const NO_TICKS: Ticks = new Map()

export function RestoreDialog({ target }: { target: RestoreTarget }): ReactElement {
  const restoring = useRestore(target)
  const { preview, previewError, doing, setback } = restoring
  const [scope, setScope] = useState<RestoreScope>('everything')
  const [ticks, setTicks] = useState(NO_TICKS)
  const [fork, setFork] = useState(false)
  const { files, databases, ofOthers } = useMemo(
    () => choiceOf(preview, scope, ticks),
    [preview, scope, ticks],
  )
  const isBusy = doing !== null
  const busy = preview?.busy.map(({ title }) => title) ?? []
  const rows = preview ? preview.files.length + preview.databases.length : 0
  const allTicked = files.length === preview?.files.length
  const what = 'path' in target ? 'this file' : 'files'

  const footer = (
    <>
      {preview && doing && (
        <span role="status" className={styles.doing}>
          <Spinner />
          {doing}
        </span>
      )}
      <Button onClick={restoring.cancel}>Cancel</Button>
      <Button
        variant="primary"
        disabled={isBusy || busy.length > 0 || files.length + databases.length === 0}
        onClick={() => preview && restoring.confirm(preview, { scope, files, databases, fork })}
      >
        {confirmLabel(files.length, databases.length)}
      </Button>
    </>
  )
  return (
    <Dialog
      title={preview ? `Restore ${what} to ${preview.point}?` : `Restore ${what}?`}
      description={preview && `${preview.caption} · ${formatWhen(preview.at)}`}
      width={640}
      footer={footer}
      onClose={restoring.cancel}
    >
      {setback && <Warning failed={setback.failed}>{setback.text}</Warning>}
      {previewError && (
        <Failed
          title="There is no preview"
          message={previewError}
          onRetry={restoring.previewAgain}
        />
      )}
      {!preview && doing && <Loading label={doing} />}
      {preview && busy.length > 0 && (
        <Warning>
          <p>
            {quoted(busy)} {busy.length > 1 ? 'are' : 'is'} working in this folder, and must stop
            before files can go back.
          </p>
          <Button disabled={isBusy} onClick={() => restoring.stopThreads(preview)}>
            Stop {busy.length > 1 ? 'them' : 'it'} first
          </Button>
        </Warning>
      )}
      {preview && preview.files.length > 0 && (preview.threadId || rows > 1) && (
        <div className={styles.tools}>
          {preview.threadId && (
            <Segments
              label="What to restore"
              options={SCOPES}
              value={scope}
              disabled={isBusy}
              onChange={(next) => {
                setScope(next)
                const keys = new Set(preview.databases.map(({ key }) => key))
                setTicks(new Map([...ticks].filter(([key]) => keys.has(key))))
              }}
            />
          )}
          {preview.files.length > 1 && (
            <Button
              variant="quiet"
              disabled={isBusy}
              onClick={() => {
                const all = preview.files.map(({ path }) => [path, !allTicked] as const)
                setTicks(new Map([...ticks, ...all]))
              }}
            >
              {allTicked ? 'Untick all files' : 'Tick all files'}
            </Button>
          )}
        </div>
      )}
      {preview && rows > 0 && (
        <RestoreRows
          {...{ preview, scope, ticks }}
          disabled={isBusy}
          onTick={(key, ticked) => setTicks(new Map(ticks).set(key, ticked))}
        />
      )}
      {preview && rows === 0 && (
        <Empty icon={CircleCheck} title="There is nothing to put back">
          Everything that this checkpoint covers is as it was then.
        </Empty>
      )}
      {preview?.threadId && ofOthers > 0 && (
        <Warning>
          This also takes out changes that are not known to be this thread&apos;s, in{' '}
          {plural(ofOthers, 'file')}.
        </Warning>
      )}
      {preview && <RestoreNotes preview={preview} />}
      {'itemId' in target && rows > 0 && (
        <label className={styles.option}>
          <input
            type="checkbox"
            checked={fork}
            disabled={isBusy}
            onChange={(event) => setFork(event.target.checked)}
          />
          Go on in a fork of the thread from this point
        </label>
      )}
    </Dialog>
  )
}
