import { Database } from 'lucide-react'
import type { ReactElement } from 'react'
import { listSome, type PreviewDatabase } from '../../shared/history.ts'
import type { RestorePreview, RestoreScope } from '../../shared/history.ts'
import styles from './FileList.module.css'
import { FileList, FileNote } from './FileList.tsx'
import { fileNote, isDatabaseTicked, isFileTicked, type Ticks } from './restore-choice.ts'

export const quoted = (titles: string[]): string => listSome(titles.map((title) => `“${title}”`))

interface RestoreRowsProps {
  preview: RestorePreview
  scope: RestoreScope
  ticks: Ticks
  disabled: boolean
  onTick: (key: string, ticked: boolean) => void
}

function DatabaseRow(props: RestoreRowsProps & { database: PreviewDatabase }): ReactElement {
  const { database, ticks, disabled, onTick } = props
  const { key, label, sharedWith, problem } = database
  const ticked = isDatabaseTicked(database, ticks)
  const notes = [
    problem ? "can't be put back" : ticked ? 'database put back' : 'database left as it is',
    sharedWith.length > 0 && `also used by ${quoted(sharedWith)}`,
  ]
  return (
    <label className={styles.row}>
      <input
        type="checkbox"
        aria-label={`Database ${label}`}
        checked={ticked}
        disabled={disabled || problem !== null}
        onChange={() => onTick(key, !ticked)}
      />
      <span className={styles.file}>
        <Database aria-hidden />
        <code className={styles.path} title={label}>
          <bdi>{label}</bdi>
        </code>
        <FileNote text={notes.filter(Boolean).join(' · ')} warn={!!problem || !!notes[1]} />
      </span>
    </label>
  )
}

export function RestoreRows(props: RestoreRowsProps): ReactElement {
  const { preview, scope, ticks, disabled, onTick } = props
  return (
    <FileList
      label="Files to restore"
      listId={preview.listIds[scope]}
      files={preview.files}
      caption="what the restore would change"
      maxHeight={440}
      lead={(file, _, tabIndex) => (
        <input
          type="checkbox"
          aria-label={file.path}
          checked={isFileTicked(file, scope, ticks)}
          onChange={({ target }) => onTick(file.path, target.checked)}
          {...{ tabIndex, disabled }}
        />
      )}
      note={(file) => (
        <FileNote
          text={fileNote(file, scope, isFileTicked(file, scope, ticks))}
          warn={preview.threadId !== null && file.owner !== 'thread'}
        />
      )}
    >
      {preview.databases.map((database) => (
        <DatabaseRow key={database.key} database={database} {...props} />
      ))}
    </FileList>
  )
}
