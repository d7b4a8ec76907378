import { create } from 'zustand'
import type { AgentInfo } from '../../shared/agents.ts'
import type { Output } from '../../shared/contract/index.ts'
import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings.ts'
import type { Project, ThreadSummary } from '../../shared/workspace.ts'
import { call, on } from '../bridge.ts'
import { checkFolders } from './folders.ts'

interface Workspace {
  projects: Record<string, Project>
  threads: Record<string, ThreadSummary>
  /** In order of preference. */
  agents: Record<string, AgentInfo>
  settings: Settings
  home: string
}

/** Main's projects, threads and settings, kept up to date. */
export const useWorkspace = create<Workspace>(() => ({
  projects: {},
  threads: {},
  agents: {},
  settings: DEFAULT_SETTINGS,
  home: '',
}))

const byId = <Row extends { id: string }>(rows: Row[]): Record<string, Row> =>
  Object.fromEntries(rows.map((row) => [row.id, row]))

const without = <Row extends { id: string }>(rows: Record<string, Row>, id: string) =>
  byId(Object.values(rows).filter((row) => row.id !== id))

export function adoptWorkspace(workspace: Output<'workspace.load'>): void {
  const { projects, threads, agents, settings, home } = workspace
  useWorkspace.setState({
    projects: byId(projects),
    threads: byId(threads),
    agents: byId(agents),
    settings,
    home,
  })
}

export async function loadWorkspace(): Promise<void> {
  adoptWorkspace(await call('workspace.load', {}))
  checkFolders()
}

const update = useWorkspace.setState
on('project.changed', (project) =>
  update(({ projects }) => ({ projects: { ...projects, [project.id]: project } })),
)
on('project.deleted', ({ projectId }) =>
  update(({ projects }) => ({ projects: without(projects, projectId) })),
)
on('thread.changed', (thread) =>
  update(({ threads }) => ({ threads: { ...threads, [thread.id]: thread } })),
)
on('thread.deleted', ({ threadId }) =>
  update(({ threads }) => ({ threads: without(threads, threadId) })),
)
on('settings.changed', (settings) => update({ settings }))
on('agents.changed', (agents) => update({ agents: byId(agents) }))
