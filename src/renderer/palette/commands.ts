import { Files, GitCompare, Layers, PanelRight, Square, TextSearch, Wrench } from 'lucide-react'
import { automationCommands } from '../automations/app-commands.ts'
import { call } from '../bridge.ts'
import { importCommands } from '../imports/app-commands.ts'
import { useInspector } from '../inspector/store.ts'
import { parallelCommands } from '../parallel/app-commands.ts'
import { terminalCommands } from '../terminal/app-commands.ts'
import { exportCommands, keepingCommands } from '../thread/commands.ts'
import type { OpenThread } from '../thread/context.ts'
import { tourCommands } from '../tour/app-commands.ts'
import { attempt } from '../ui/toasts.ts'
import { currentProjectId } from '../workspace/current-project.ts'
import { useWorkspace } from '../workspace/store.ts'
import { composerCommands } from './composer-commands.ts'
import { fromTable } from './from-table.ts'
import { newThreadCommands } from './places.ts'
import type { Entry } from './types.ts'
import { projectCommands, startCommands, undoCommands, windowCommands } from './window-commands.ts'

const TABS = [
  ['action', 'Inspector: Action', Wrench, 'output diff'],
  ['files', 'Inspector: Files', Files, 'read'],
  ['changes', 'Inspector: Changes', GitCompare, 'git stage commit push branch pull request'],
  ['context', 'Inspector: Context', Layers, 'pinned instructions grants'],
] as const

function stopCommands({ threadId, state }: OpenThread): Entry[] {
  const { background } = state.getState()
  return [
    ...fromTable('stop', Square),
    ...background.map(({ actionId, title }) => ({
      ...{ key: actionId, title: `Stop ${title}`, icon: Square, detail: 'in the background' },
      run: () => attempt(call('background.stop', { threadId, actionId })),
    })),
  ]
}

function threadCommands(thread: OpenThread): Entry[] {
  const summary = useWorkspace.getState().threads[thread.threadId]
  const { open } = useInspector.getState()
  return [
    ...stopCommands(thread),
    ...fromTable('find', TextSearch),
    ...(summary ? [...exportCommands(summary), ...keepingCommands(summary)] : []),
    ...composerCommands(thread),
    ...fromTable('inspector', PanelRight, { title: `${open ? 'Hide' : 'Show'} the inspector` }),
    ...TABS.map(([tab, title, icon, keywords]) => ({
      ...{ title, icon, keywords: `show tab ${keywords}` },
      run: () => useInspector.setState({ open: true, tab }),
    })),
  ]
}

/** Every command that applies at this moment. */
export function allCommands(thread: OpenThread | null): Entry[] {
  const project = useWorkspace.getState().projects[currentProjectId() ?? '']
  return [
    ...startCommands(),
    ...(thread ? threadCommands(thread) : []),
    ...undoCommands(),
    ...terminalCommands(),
    ...parallelCommands(),
    ...(project ? projectCommands(project) : []),
    ...newThreadCommands(project?.id),
    ...importCommands(),
    ...automationCommands(),
    ...tourCommands(),
    ...windowCommands(),
  ]
}
