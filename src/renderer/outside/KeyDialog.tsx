import { useId, useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { tildePath } from '../../shared/format.ts'
import type { Access } from '../../shared/remote.ts'
import { call } from '../bridge.ts'
import { mainProjectId } from '../parallel/main-project.ts'
import fields from '../settings/fields.module.css'
import { Row } from '../settings/fields.tsx'
import settings from '../settings/Settings.module.css'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Segments } from '../ui/Segments.tsx'
import { listedProjects } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { ACCESS_MEANINGS, ACCESS_NAMES } from './access-words.ts'
import type { NewKey } from './ConfigDialog.tsx'
import styles from './outside.module.css'

interface KeyDialogProps {
  onMade: (made: NewKey) => void
  onClose: () => void
}

export function KeyDialog({ onMade, onClose }: KeyDialogProps): ReactElement {
  const formId = useId()
  const home = useWorkspace((workspace) => workspace.home)
  const projects = listedProjects(useWorkspace((workspace) => workspace.projects))
  const [name, setName] = useState('')
  const [access, setAccess] = useState<Access>('read')
  const [projectIds, setProjectIds] = useState(() =>
    projects.flatMap(({ id }) => (id === mainProjectId() ? id : [])),
  )
  const [isBusy, setBusy] = useState(false)
  const [error, setError] = useState<string>()

  const make = (): void => {
    setBusy(true)
    call('keys.create', { name, access, projectIds }).then(
      ({ key, secret }) => onMade({ name: key.name, secret }),
      (cause: unknown) => {
        setBusy(false)
        setError(messageOf(cause))
      },
    )
  }
  const tick = (id: string, isOn: boolean): void =>
    setProjectIds(isOn ? [...projectIds, id] : projectIds.filter((other) => other !== id))
  const isReady = name.trim() !== '' && projectIds.length > 0 && !isBusy
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" disabled={!isReady}>
        Make the key
      </Button>
    </>
  )
  return (
    <Dialog
      title="Make a key"
      description="Give each program a key of its own."
      width={520}
      {...{ footer, onClose }}
    >
      <form
        id={formId}
        className={settings.form}
        onSubmit={(event) => {
          event.preventDefault()
          if (isReady) make()
        }}
      >
        <Row
          label="Name"
          description="Its edits show in Activity under this name."
          problem={error}
          stacked
        >
          {(control) => (
            <input
              {...control}
              className={`field ${fields.text}`}
              placeholder="Cursor"
              maxLength={60}
              spellCheck={false}
              value={name}
              onChange={({ target }) => {
                setName(target.value)
                setError(undefined)
              }}
            />
          )}
        </Row>
        <fieldset className={styles.choice}>
          <legend>Projects</legend>
          {projects.length === 0 && <p className="dim">Open a folder first.</p>}
          {projects.map(({ id, name: project, folder }) => (
            <label key={id}>
              <input
                type="checkbox"
                checked={projectIds.includes(id)}
                onChange={({ target }) => tick(id, target.checked)}
              />
              {project} <small className="truncate dim">{tildePath(folder, home)}</small>
            </label>
          ))}
        </fieldset>
        <fieldset className={styles.choice}>
          <legend>Access</legend>
          <Segments label="Access" options={ACCESS_NAMES} value={access} onChange={setAccess} />
          <small className={`dim ${styles.meaning}`}>{ACCESS_MEANINGS[access]}</small>
        </fieldset>
      </form>
    </Dialog>
  )
}
