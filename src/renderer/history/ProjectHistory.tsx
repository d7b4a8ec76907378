import { useCallback, type ReactElement } from 'react'
import { formatBytes, tildePath } from '../../shared/format.ts'
import type { ProjectSettings } from '../../shared/settings.ts'
import type { Project } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { Row, Section, TextField, Toggle } from '../settings/fields.tsx'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { useWorkspace } from '../workspace/store.ts'
import { useHistory } from './use-history.ts'

export function ProjectHistory({ project }: { project: Project }): ReactElement {
  const { id: projectId, settings } = project
  const home = useWorkspace((workspace) => workspace.home)
  const size = useHistory(
    projectId,
    useCallback(() => call('history.size', { projectId }), [projectId]),
  )
  const found = useLoad(useCallback(() => call('history.databases', { projectId }), [projectId]))
  const change = (patch: Partial<ProjectSettings>): void =>
    attempt(call('projects.updateSettings', { projectId, patch }))
  const allowed = settings.allowedRemoteDatabases
  const allow = (key: string, on: boolean): void =>
    change({ allowedRemoteDatabases: on ? [...allowed, key] : allowed.filter((k) => k !== key) })
  const { files = 0, databases = 0 } = size.value ?? {}
  const sizes = `${formatBytes(files)}${databases > 0 ? ` + ${formatBytes(databases)} of databases` : ''}`
  return (
    <Section title={`Checkpoints of ${project.name}`}>
      <Toggle
        label="Save checkpoints"
        description={
          settings.checkpoints
            ? "Before each turn and each action that may write. Without them, an agent's work can't be taken back."
            : 'Off: nothing that agents do here can be reverted or restored, and what they delete is gone. Earlier checkpoints stay.'
        }
        checked={settings.checkpoints}
        onChange={(checkpoints) => change({ checkpoints })}
      />
      <Toggle
        label="Checkpoint before a key edits"
        description="Saves “Before KEY edits” when an outside agent begins to edit, or edits again after 30 minutes. The newest 5 are kept. A key can change this too, as auto_checkpoint."
        checked={settings.autoCheckpoint}
        onChange={(autoCheckpoint) => change({ autoCheckpoint })}
      />
      <Row
        label="Space used"
        description={tildePath(project.folder, home)}
        problem={size.error ?? found.error}
      >
        {(control) => <output {...control}>{size.value ? sizes : '…'}</output>}
      </Row>
      <TextField
        label="Precious files"
        description="Saved although Git ignores them. One .gitignore pattern to a line. Agents' instruction files are always saved."
        multiline
        value={settings.precious.join('\n')}
        onChange={(text) => change({ precious: text.split('\n').filter((line) => line.trim()) })}
      />
      {found.value?.databases.map(({ key, label, local }) =>
        local ? (
          <Row key={key} label="Database">
            {(control) => <output {...control}>{label}</output>}
          </Row>
        ) : (
          <Toggle
            key={key}
            label={`Save and restore ${label}`}
            description="This server is not on this machine. A restore replaces everything in that database, for everyone who uses it."
            checked={allowed.includes(key)}
            onChange={(on) => allow(key, on)}
          />
        ),
      )}
      {found.value?.notCovered.map(({ label, reason }) => (
        <Row key={label} label={label} description={reason}>
          {(control) => <output {...control}>Not covered</output>}
        </Row>
      ))}
    </Section>
  )
}
