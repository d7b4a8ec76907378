import { ShieldOff } from 'lucide-react'
import { useId, useState, type ReactElement } from 'react'
import { messageOf } from '../../shared/errors.ts'
import {
  cronOf,
  DEFAULT_PRESET,
  FULL_MODE_WARNING,
  localTimeZone,
} from '../../shared/schedule-presets.ts'
import type { Schedule, ScheduleDraft } from '../../shared/schedules.ts'
import { call } from '../bridge.ts'
import { mainProjectId } from '../parallel/main-project.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { newestFirst } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import styles from './automations.module.css'
import { Choice, Field } from './Field.tsx'
import { TimingFields } from './TimingFields.tsx'

const findAgents = () => call('agents.find', {})

/** For the project on screen, with the agent last used there. */
function newDraft(): ScheduleDraft {
  const { threads, agents } = useWorkspace.getState()
  const projectId = mainProjectId() ?? ''
  const latest = newestFirst(Object.values(threads)).find(
    (thread) => thread.projectId === projectId && agents[thread.agentId]?.traits.scripted === false,
  )
  const agentId = latest?.agentId ?? Object.keys(agents)[0] ?? ''
  const timing = { cron: cronOf(DEFAULT_PRESET), timeZone: localTimeZone() }
  return { name: '', prompt: '', model: null, projectId, agentId, ...timing }
}

interface ScheduleDialogProps {
  /** The one to edit. */
  task: Schedule | undefined
  onClose: () => void
}

export function ScheduleDialog({ task, onClose }: ScheduleDialogProps): ReactElement {
  const formId = useId()
  const projects = useWorkspace((workspace) => workspace.projects)
  const agents = useWorkspace((workspace) => workspace.agents)
  const installs = useLoad(findAgents)
  const [draft, setDraft] = useState<ScheduleDraft>(task ?? newDraft)
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string>()
  const agentProblem = installs.value?.find(({ id }) => id === draft.agentId)?.problem

  const change = (patch: Partial<ScheduleDraft>): void => {
    setDraft({ ...draft, ...patch })
    setError(undefined)
  }
  const save = (): void => {
    if (!draft.name.trim()) return setError('Give the task a name.')
    if (!draft.prompt.trim()) return setError('Write the prompt that the agent is to get.')
    const given = { ...draft, model: draft.model?.trim() || null }
    setBusy(true)
    const saving = task
      ? call('schedules.update', { ...given, scheduleId: task.id })
      : call('schedules.create', given)
    saving.then(onClose, (cause: unknown) => {
      setBusy(false)
      setError(messageOf(cause))
    })
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" disabled={busy}>
        {task ? 'Save' : 'Schedule in Full mode'}
      </Button>
    </>
  )
  return (
    <Dialog title={task ? 'Edit task' : 'New scheduled task'} width={560} {...{ footer, onClose }}>
      <form
        id={formId}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault()
          save()
        }}
      >
        <Field label="Name">
          {(control) => (
            <input
              {...control}
              maxLength={80}
              value={draft.name}
              onChange={({ target }) => change({ name: target.value })}
            />
          )}
        </Field>
        <Field label="Prompt">
          {(control) => (
            <textarea
              {...control}
              placeholder="Each run starts a new thread, so say all that the agent needs to know."
              value={draft.prompt}
              onChange={({ target }) => change({ prompt: target.value })}
            />
          )}
        </Field>
        <div className={styles.line}>
          <Choice
            label="Project"
            options={Object.values(projects)
              .filter(({ removedAt, worktree }) => removedAt === null && !worktree?.gone)
              .map(({ id, name }) => [id, name])}
            value={draft.projectId}
            onChange={(projectId) => change({ projectId })}
          />
          <Choice
            label="Agent"
            options={Object.values(agents)
              .filter(({ traits }) => !traits.scripted)
              .map(({ id, name }) => [id, name])}
            value={draft.agentId}
            onChange={(agentId) => change({ agentId, model: null })}
          />
          <Field label="Model">
            {(control) => (
              <input
                {...control}
                placeholder="The agent's own"
                spellCheck={false}
                value={draft.model ?? ''}
                onChange={({ target }) => change({ model: target.value })}
              />
            )}
          </Field>
        </div>
        {(agentProblem ?? installs.error) && (
          <p className={styles.problem}>{agentProblem ?? installs.error}</p>
        )}
        <TimingFields cron={draft.cron} timeZone={draft.timeZone} onChange={change} />
      </form>
      <p className={styles.fullMode}>
        <ShieldOff aria-hidden />
        {FULL_MODE_WARNING} Its questions are dismissed, and its plans approved.
      </p>
      {error && <Warning failed>{error}</Warning>}
    </Dialog>
  )
}
