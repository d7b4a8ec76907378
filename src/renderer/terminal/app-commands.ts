import { SquareTerminal } from 'lucide-react'
import type { AppCommand } from '../ui/app-command.ts'
import { useNavigation } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import { canResume } from './can-resume.ts'
import { askToResume, toggleTerminal, useShown } from './store.ts'

export function terminalCommands(): AppCommand[] {
  const { view } = useNavigation.getState()
  if (view.type !== 'thread') return []
  const { threadId } = view
  const toggle: AppCommand = {
    title: useShown.getState()[threadId] ? 'Hide the terminal' : 'Show the terminal',
    icon: SquareTerminal,
    shortcut: 'terminal',
    run: () => toggleTerminal(threadId),
  }
  if (!canResume(useWorkspace.getState(), threadId)) return [toggle]
  return [
    toggle,
    { title: 'Continue in terminal', icon: SquareTerminal, run: () => askToResume(threadId) },
  ]
}
