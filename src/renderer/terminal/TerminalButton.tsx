import { SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import { keysFor } from '../shortcuts/keys.ts'
import { useCommand } from '../shortcuts/registry.ts'
import { useThread } from '../thread/context.ts'
import { IconButton } from '../ui/Button.tsx'
import { showTerminal, toggleTerminal, useShown } from './store.ts'

export function TerminalButton(): ReactElement {
  const { threadId } = useThread()
  const shown = useShown((threads) => threads[threadId])
  useCommand('terminal', (focused) => {
    if (shown && !focused?.closest('[data-terminal-pane]')) showTerminal(threadId, shown)
    else toggleTerminal(threadId)
  })
  const label = shown ? 'Hide the terminal' : 'Show the terminal'
  return (
    <IconButton
      icon={SquareTerminal}
      label={label}
      title={`${label} (${keysFor('terminal')})`}
      onClick={() => toggleTerminal(threadId)}
    />
  )
}
