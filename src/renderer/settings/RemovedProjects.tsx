import type { ReactElement } from 'react'
import type { Project } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { formatDay } from '../history/when.ts'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { useWorkspace } from '../workspace/store.ts'
import { Row, Section } from './fields.tsx'

const DAY_MS = 86_400_000

export function RemovedProjects({ removed }: { removed: Project[] }): ReactElement {
  const days = useWorkspace(({ settings }) => settings.removedProjectDays)
  return (
    <Section title="Removed projects">
      {removed.map(({ id, name, folder, removedAt }) => (
        <Row
          key={id}
          label={name}
          description={`${folder} · kept until at least ${formatDay((removedAt ?? 0) + days * DAY_MS)}`}
        >
          {(control) => (
            <Button
              {...control}
              aria-label={`Bring back ${name}`}
              onClick={() => attempt(call('projects.bringBack', { projectId: id }))}
            >
              Bring back
            </Button>
          )}
        </Row>
      ))}
    </Section>
  )
}
