import { Equal, History, Tag } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import { firstLine, plural } from '../../shared/format.ts'
import type { Checkpoint } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { askToRestoreCheckpoint } from './commands.ts'
import { FileList } from './FileList.tsx'
import { NameDialog } from './NameDialog.tsx'
import { useHistory } from './use-history.ts'
import styles from './views.module.css'
import { formatWhen } from './when.ts'

interface ComparisonProps {
  projectId: string
  checkpoint: Checkpoint
  /** Newest first. */
  all: Checkpoint[]
}

/** One checkpoint, against the folder as it is now or against another. */
export function Comparison({ projectId, checkpoint, all }: ComparisonProps): ReactElement {
  const { id, name, label, at } = checkpoint
  const [naming, setNaming] = useState(false)
  const [otherId, setOtherId] = useState('')
  const other = all.find((one) => one.id === otherId)
  const isOtherOlder = other !== undefined && all.indexOf(other) > all.indexOf(checkpoint)
  const [fromId, toId] = isOtherOlder ? [other.id, id] : [id, other?.id]
  const { value, error, reload } = useHistory(
    toId ? null : projectId,
    useCallback(() => call('checkpoints.compare', { fromId, toId }), [fromId, toId]),
  )
  const later = other ? 'the other' : 'now'
  const way = isOtherOlder
    ? 'from the other checkpoint to this one'
    : `from this checkpoint to ${later}`
  return (
    <section aria-label="Checkpoint" className={styles.detail}>
      <header>
        <h2>{name ?? label}</h2>
        <p className="dim">
          {[formatWhen(at), name && label, checkpoint.hasDatabase && 'with the database', id]
            .filter(Boolean)
            .join(' · ')}
        </p>
      </header>
      <div className={styles.buttons}>
        <Button icon={History} onClick={() => askToRestoreCheckpoint(id)}>
          Restore all…
        </Button>
        <Button icon={Tag} onClick={() => setNaming(true)}>
          {name ? 'Rename…' : 'Name…'}
        </Button>
        <label className={styles.against}>
          Compare with
          <select
            className="field"
            value={other?.id ?? ''}
            onChange={({ target }) => setOtherId(target.value)}
          >
            <option value="">Now</option>
            {all
              .filter((one) => one !== checkpoint)
              .map((one) => (
                <option key={one.id} value={one.id}>
                  {formatWhen(one.at)} · {firstLine(one.name ?? one.label, 60)}
                </option>
              ))}
          </select>
        </label>
      </div>
      {error && <Failed title="The comparison didn't load" message={error} onRetry={reload} />}
      {!value && !error && <Loading label="Comparing…" />}
      {value?.files.length === 0 && <Empty icon={Equal} title={`No file changed ${way}`} />}
      {value && value.files.length > 0 && (
        <>
          <h3>
            {plural(value.files.length, 'file')} changed {way}
          </h3>
          <FileList
            label="Changed files"
            caption={way}
            {...value}
            actions={({ path }, _, tabIndex) => (
              <Button
                variant="quiet"
                tabIndex={tabIndex}
                aria-label={`Restore ${path}`}
                title="Restore this file to this checkpoint"
                onClick={() => askToRestoreCheckpoint(id, path)}
              >
                Restore…
              </Button>
            )}
          />
        </>
      )}
      {naming && (
        <NameDialog
          title="Name this checkpoint"
          name={name ?? ''}
          save={(next) => call('checkpoints.name', { checkpointId: id, name: next })}
          onClose={() => setNaming(false)}
        />
      )}
    </section>
  )
}
