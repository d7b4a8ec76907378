import { useState, type ReactElement } from 'react'
import { FILES_PER_PAGE, type FileGroup, type GroupName } from '../../shared/changes.ts'
import { formatCount, plural } from '../../shared/format.ts'
import { Pager } from '../code/Pager.tsx'
import { describeStretch } from '../code/pages.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { ACTIONS, DISCARD, pressing } from './actions.ts'
import { FileItem } from './FileItem.tsx'
import styles from './Files.module.css'
import { refresh } from './use-live.ts'
import { changeView, useView, type ViewScope } from './view.ts'

const TITLES: Record<GroupName, string> = {
  conflicted: 'Conflicts',
  staged: 'Staged',
  unstaged: 'Unstaged',
  branch: 'Committed on this branch',
  turn: 'Changed in this turn',
  thread: 'Changed by this thread',
}

export function Group({ scope, group }: { scope: ViewScope; group: FileGroup }): ReactElement {
  const thread = useThread()
  const { threadId } = thread
  const { name, total, version, page, files, notes } = group
  const pages = Math.ceil(total / FILES_PER_PAGE)
  const wanted = useView(threadId, (view) => Math.min(view.pages[name] ?? 0, pages - 1))
  /** The group as it was when the person asked to discard it. */
  const [doomed, setDoomed] = useState<FileGroup | null>(null)
  const first = page * FILES_PER_PAGE
  // Conflicts are settled one at a time, each after a look at it.
  const actions = name === 'conflicted' ? [] : ACTIONS[name]
  return (
    <section aria-label={TITLES[name]} className={styles.group}>
      <header>
        <h3>
          {TITLES[name]} <span>{formatCount(total)}</span>
        </h3>
        {actions.map((action) => (
          <Button
            key={action.verb}
            variant="quiet"
            onClick={
              action === DISCARD
                ? () => setDoomed(group)
                : pressing(action, thread, { type: 'group', version })
            }
          >
            {action.verb} all
          </Button>
        ))}
      </header>
      <Pager
        note={describeStretch('Files', first + 1, first + files.length, total)}
        page={wanted}
        pages={pages}
        onPage={(next) =>
          changeView(threadId, (view) => ({ pages: { ...view.pages, [name]: next } }))
        }
      />
      <ul>
        {files.map((file) => (
          <FileItem key={file.path} scope={scope} group={name} file={file} />
        ))}
      </ul>
      {notes.length > 0 && <p className={styles.footnote}>{notes.join(' ')}</p>}
      {doomed && (
        <Confirm
          title={`Discard the changes to ${plural(doomed.total, 'file')}?`}
          description="New files are deleted, and what is staged stays. What the files hold now is saved first, so you can undo this."
          verb="Discard"
          run={() =>
            DISCARD.run(thread, { type: 'group', version: doomed.version }).finally(refresh)
          }
          onClose={() => setDoomed(null)}
        />
      )}
    </section>
  )
}
