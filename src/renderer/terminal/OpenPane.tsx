import { ChevronDown, SquareTerminal, Trash2 } from 'lucide-react'
import { useCallback, useEffect, type ReactElement } from 'react'
import type { TerminalInfo } from '../../shared/contract/terminal.ts'
import { call, on } from '../bridge.ts'
import { keysFor } from '../shortcuts/keys.ts'
import { useThread } from '../thread/context.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { Divider, usePaneHeight } from './Divider.tsx'
import { Screen } from './Screen.tsx'
import { hideTerminal, showTerminal, startShell, type Kind } from './store.ts'
import styles from './Terminal.module.css'

export function OpenPane({ kind }: { kind: Kind }): ReactElement {
  const { threadId } = useThread()
  const { height } = usePaneHeight()
  const { value, error, reload } = useLoad(
    useCallback(() => call('terminal.list', { threadId }), [threadId]),
  )
  useEffect(
    () => on('terminal.changed', (change) => change.threadId === threadId && reload()),
    [threadId, reload],
  )
  const shown = value?.find((terminal) => terminal.kind === kind)
  const newShell = (): void => attempt(startShell(threadId))
  const close = ({ id }: TerminalInfo): void => {
    const other = value?.find((terminal) => terminal.id !== id)
    if (other) showTerminal(threadId, other.kind)
    else hideTerminal(threadId)
    attempt(call('terminal.close', { terminalId: id }))
  }

  return (
    <section aria-label="Terminal" className={styles.pane} style={{ height }} data-terminal-pane>
      <Divider />
      <header className={styles.bar}>
        {value?.map((terminal) => (
          <Button
            key={terminal.kind}
            variant="quiet"
            aria-pressed={terminal === shown}
            onClick={() => showTerminal(threadId, terminal.kind)}
          >
            {terminal.title}
          </Button>
        ))}
        {shown && value?.every((terminal) => terminal.kind !== 'shell') && (
          <Button variant="quiet" onClick={newShell}>
            New shell
          </Button>
        )}
        <span className={`truncate ${styles.hint}`}>
          {kind === 'agent' && "Belay's approvals don't apply here · "}
          {keysFor('terminal')} to leave
        </span>
        {shown && (
          <IconButton icon={Trash2} label={`End ${shown.title}`} onClick={() => close(shown)} />
        )}
        <IconButton icon={ChevronDown} label="Hide" onClick={() => hideTerminal(threadId)} />
      </header>
      {error && <Failed title="The terminal could not be shown" message={error} onRetry={reload} />}
      {!error && !value && <Loading />}
      {value && !shown && (
        <Empty icon={SquareTerminal} title="Nothing is running">
          <Button onClick={newShell}>Start a shell</Button>
        </Empty>
      )}
      {shown && <Screen key={shown.id} terminalId={shown.id} ended={shown.ended !== null} />}
      {shown?.ended && (
        <footer className={styles.ended}>
          <p role="status">{shown.ended}</p>
          {kind === 'shell' && (
            <Button variant="quiet" onClick={newShell}>
              Start again
            </Button>
          )}
          <Button variant="quiet" onClick={() => close(shown)}>
            Close
          </Button>
        </footer>
      )}
    </section>
  )
}
