import type { ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import type { LaterWork } from '../../shared/history.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { showThread } from '../workspace/navigation.ts'
import { closeDialog, openDialog, type HistoryDialog } from './dialogs.ts'
import styles from './dialogs.module.css'
import { FileList } from './FileList.tsx'

type PropsOf<Type extends HistoryDialog['type']> = Extract<HistoryDialog, { type: Type }>

function Later({ text, threadId, itemId }: LaterWork): ReactElement {
  return (
    <li>
      <span>{text}</span>
      {threadId && itemId && (
        <Button
          variant="quiet"
          onClick={() => {
            closeDialog()
            showThread(threadId, { itemId })
          }}
        >
          Show
        </Button>
      )}
    </li>
  )
}

export function ConflictDialog({ result }: PropsOf<'conflict'>): ReactElement {
  const { subject, files, total, before } = result
  const footer = (
    <>
      {before && (
        <Button onClick={() => openDialog({ type: 'restore', target: before })}>
          Restore files to before it…
        </Button>
      )}
      <Button variant="primary" onClick={closeDialog}>
        Close
      </Button>
    </>
  )
  return (
    <Dialog
      title="Later work is in the way"
      description={`Nothing was written: later work overlaps ${subject}. Take that work out first${before ? ', or restore and take both out' : ''}.`}
      width={560}
      footer={footer}
      onClose={closeDialog}
    >
      <div className={styles.conflicts}>
        {files.map(({ path, later }) => (
          <section key={path} aria-label={path}>
            <code>{path}</code>
            <ul>
              {later.map((work, index) => (
                <Later key={index} {...work} />
              ))}
            </ul>
          </section>
        ))}
        {total > files.length && (
          <p className="dim">And {plural(total - files.length, 'more file')}.</p>
        )}
      </div>
    </Dialog>
  )
}

export function UnsureDialog({ result, confirm }: PropsOf<'unsure'>): ReactElement {
  const { subject, doubt, list } = result
  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button
        variant="primary"
        onClick={() => {
          closeDialog()
          confirm()
        }}
      >
        Revert anyway
      </Button>
    </>
  )
  return (
    <Dialog
      title="Revert changes that may be someone else's?"
      description={`These files changed during ${subject}, but the writer can't be told: ${doubt}. You can undo the revert.`}
      width={560}
      footer={footer}
      onClose={closeDialog}
    >
      <FileList label="Changed files" caption="changed while it ran" maxHeight={400} {...list} />
    </Dialog>
  )
}
