import {
  Activity,
  ArrowDown,
  ArrowUp,
  BookmarkPlus,
  Bug,
  FolderMinus,
  FolderOpen,
  Hand,
  History,
  Info,
  Keyboard,
  LogOut,
  Maximize,
  Minimize2,
  Monitor,
  Moon,
  PanelLeft,
  Redo2,
  RotateCw,
  ScrollText,
  Settings,
  ShieldCheck,
  ShieldOff,
  SquarePen,
  Sun,
  Undo2,
  ZoomIn,
  ZoomOut,
  Scan,
  Bot,
  type LucideIcon,
} from 'lucide-react'
import type { Input } from '../../shared/contract/index.ts'
import { COMMANDS, WINDOW_SHORTCUTS } from '../../shared/shortcuts.ts'
import type { Project } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { step } from '../history/commands.ts'
import { showAgentSettings } from '../settings/pages.ts'
import { useSidebar } from '../shortcuts/panes.ts'
import { inBrowser } from '../ui/device.ts'
import { attempt } from '../ui/toasts.ts'
import { changeSettings } from '../workspace/actions.ts'
import { showView, useNavigation } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import { fromTable } from './from-table.ts'
import { showOverlay } from './store.ts'
import type { Entry } from './types.ts'

const THEMES = [
  ['light', 'Theme: Light', Sun],
  ['dark', 'Theme: Dark', Moon],
  ['system', 'Theme: Follow the system', Monitor],
] as const

const WINDOW: [keyof typeof WINDOW_SHORTCUTS, LucideIcon][] = [
  ['zoom-in', ZoomIn],
  ['zoom-out', ZoomOut],
  ['reset-zoom', Scan],
  ['full-screen', Maximize],
  ['minimize', Minimize2],
  ['reload', RotateCw],
  ['developer-tools', Bug],
  ['quit', LogOut],
]

const onWindow = (action: Input<'desktop.window'>['action']) => (): void =>
  attempt(call('desktop.window', { action }))

const HELP: Entry[] = [
  { title: 'Open the log folder', icon: ScrollText, keywords: 'help', run: onWindow('open-logs') },
  { title: 'About Belay', icon: Info, keywords: 'help version', run: onWindow('about') },
]

export const startCommands = (): Entry[] => [
  ...fromTable('new-thread', SquarePen),
  ...fromTable('open-folder', FolderOpen),
  ...fromTable('next-waiting', Hand),
]

export function undoCommands(): Entry[] {
  const { view } = useNavigation.getState()
  if (view.type !== 'thread' && view.type !== 'activity') return []
  const within =
    view.type === 'thread' ? { threadId: view.threadId } : { projectId: view.projectId }
  return [
    {
      title: COMMANDS.undo.title,
      icon: Undo2,
      shortcut: 'undo',
      keywords: 'revert',
      run: () => step(within, 'undo'),
    },
    {
      title: COMMANDS.redo.title,
      icon: Redo2,
      shortcut: 'redo',
      run: () => step(within, 'redo'),
    },
  ]
}

export function projectCommands({ id: projectId, name, trusted, worktree }: Project): Entry[] {
  // To the person, a worktree is part of its parent.
  const rootId = worktree?.parentId ?? projectId
  const trust: Entry = {
    title: trusted ? 'Stop trusting this folder' : 'Trust this folder',
    description: `Its own agent settings and hooks will ${trusted ? 'not ' : ''}be loaded. Its working threads stop.`,
    icon: trusted ? ShieldOff : ShieldCheck,
    run: () => attempt(call('projects.trust', { projectId: rootId, trusted: !trusted })),
  }
  const entries: Entry[] = [
    {
      title: 'Save a checkpoint…',
      icon: BookmarkPlus,
      run: () => showOverlay({ type: 'save-checkpoint', projectId }),
    },
    {
      title: 'Version history',
      icon: History,
      keywords: 'checkpoints restore compare trash',
      run: () => showView({ type: 'versions', projectId }),
    },
    {
      title: 'Activity',
      icon: Activity,
      keywords: 'edits revert',
      run: () => showView({ type: 'activity', projectId }),
    },
    ...(trusted === null ? [] : [trust]),
    {
      title: 'Remove this project…',
      icon: FolderMinus,
      run: () => showOverlay({ type: 'remove-project', projectId: rootId }),
    },
  ]
  return entries.map((entry) => ({ ...entry, detail: name }))
}

export const windowCommands = (): Entry[] => [
  ...fromTable('settings', Settings, { keywords: 'preferences' }),
  { title: 'Set up agents', icon: Bot, keywords: 'settings install key', run: showAgentSettings },
  ...THEMES.map(([theme, title, icon]) => ({
    ...{ title, icon, keywords: 'appearance' },
    detail: useWorkspace.getState().settings.theme === theme ? 'current' : undefined,
    run: () => changeSettings({ theme }),
  })),
  ...fromTable('sidebar', PanelLeft, {
    title: `${useSidebar.getState().open ? 'Hide' : 'Show'} the sidebar`,
  }),
  ...fromTable('next-thread', ArrowDown),
  ...fromTable('previous-thread', ArrowUp),
  ...fromTable('shortcuts', Keyboard, { keywords: 'help keys' }),
  ...(inBrowser ? [] : HELP),
  // A browser has its own controls for the rest.
  ...WINDOW.filter(([action]) => !inBrowser || action === 'reload').map(([action, icon]) => ({
    ...{ title: WINDOW_SHORTCUTS[action].title, icon, shortcut: action },
    run: onWindow(action),
  })),
]
