import type { ReactElement } from 'react'
import { NumberField, Section, Toggle } from '../settings/fields.tsx'
import { changeSettings } from '../workspace/actions.ts'
import { useWorkspace } from '../workspace/store.ts'

const DAYS = { unit: 'days', min: 1, max: 3650 }

const LIMITS = [
  {
    key: 'automaticCheckpointDays',
    label: 'Keep automatic checkpoints for',
    description:
      "Those with no name and no thread. A thread's checkpoints last as long as the thread, and named ones for good.",
    ...DAYS,
  },
  {
    key: 'automaticCheckpointsPerProject',
    label: 'Automatic checkpoints per project',
    description: 'Past this number, the oldest go first.',
    ...{ min: 1, max: 1000 },
  },
  {
    key: 'safetyCheckpointDays',
    label: 'Keep safety checkpoints and the Trash for',
    description: 'They may hold the only copy of something, so they get at least 30 days.',
    ...{ ...DAYS, min: 30 },
  },
  {
    key: 'databaseSnapshotsPerThread',
    label: 'Database copies per thread',
    description: 'For an older message, only files go back.',
    ...{ min: 1, max: 1000 },
  },
  {
    key: 'removedProjectDays',
    label: 'Keep removed projects for',
    description: 'Then their threads and checkpoints are deleted. Their folders are never touched.',
    ...DAYS,
  },
] as const

export function HistorySettings(): ReactElement {
  const settings = useWorkspace((workspace) => workspace.settings)
  return (
    <Section title="Going back">
      <Toggle
        label="Database in checkpoints"
        description="Saves the database that a project's .env files name before each turn, so that a restore can put it back."
        checked={settings.databaseInCheckpoints}
        onChange={(databaseInCheckpoints) => changeSettings({ databaseInCheckpoints })}
      />
      <Toggle
        label="Edit toasts"
        description="Shows an edit, with Undo, when its thread isn't on screen."
        checked={settings.editToasts}
        onChange={(editToasts) => changeSettings({ editToasts })}
      />
      {LIMITS.map(({ key, ...field }) => (
        <NumberField
          key={key}
          {...field}
          value={settings[key]}
          onChange={(value) => changeSettings({ [key]: value })}
        />
      ))}
    </Section>
  )
}
