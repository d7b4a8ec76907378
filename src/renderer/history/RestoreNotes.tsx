import type { ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import type { RestorePreview } from '../../shared/history.ts'
import { stopIfScrolls } from '../ui/focus.ts'
import styles from './dialogs.module.css'

const NAMED = 4
const LISTED = 500

/** What a restore leaves alone. */
export function RestoreNotes({ preview }: { preview: RestorePreview }): ReactElement {
  const { notes, notCovered, databases } = preview
  const name = ({ path, reason }: (typeof notCovered)[number]): string =>
    reason === 'ignored' ? path : `${path} (${reason})`
  const rest = notCovered.slice(NAMED)
  return (
    <div ref={stopIfScrolls} className={styles.notes}>
      {[...notes, ...databases.flatMap(({ problem }) => problem ?? [])].map((note) => (
        <p key={note} className={styles.plain}>
          {note}
        </p>
      ))}
      <p>
        The conversation and your Git commits stay as they are.
        {notCovered.length > 0 &&
          ` Not covered: ${notCovered.slice(0, NAMED).map(name).join(', ')}.`}
      </p>
      {rest.length > 0 && (
        <details>
          <summary>{plural(rest.length, 'more is', 'more are')} not covered</summary>
          {rest.slice(0, LISTED).map(name).join(', ')}
          {rest.length > LISTED && `, and ${plural(rest.length - LISTED, 'other')}`}
        </details>
      )}
      {preview.files.length + databases.length > 0 && (
        <p>What the files hold now is saved first, so you can undo this.</p>
      )}
    </div>
  )
}
