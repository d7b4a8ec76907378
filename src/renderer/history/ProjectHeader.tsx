import type { ComponentProps, ReactElement } from 'react'
import { ViewHeader } from '../ui/ViewHeader.tsx'
import { useWorkspace } from '../workspace/store.ts'

type ProjectHeaderProps = ComponentProps<typeof ViewHeader> & { projectId: string }

export function ProjectHeader({ projectId, ...header }: ProjectHeaderProps): ReactElement {
  const name = useWorkspace(({ projects }) => projects[projectId]?.name)
  return <ViewHeader about={name} {...header} />
}
