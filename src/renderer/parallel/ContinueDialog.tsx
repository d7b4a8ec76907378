import { useState, type ReactElement } from 'react'
import type { AgentInstall } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { Warning } from '../ui/Warning.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { goOnIn } from './actions.ts'
import { Doing, Failure } from './DialogParts.tsx'
import styles from './dialogs.module.css'
import { closeDialog } from './dialogs.ts'
import { useTask } from './use-task.ts'

const findAgents = (): Promise<AgentInstall[]> => call('agents.find', {})

export function ContinueDialog({ threadId }: { threadId: string }): ReactElement {
  const thread = useWorkspace(({ threads }) => threads[threadId])
  const isGone = useWorkspace(({ projects }) => projects[thread?.projectId ?? '']?.worktree?.gone)
  const { value: agents, error, reload } = useLoad(findAgents)
  const [picked, setPicked] = useState<string>()
  const { doing, failure, perform } = useTask()
  const found = agents?.filter(({ path }) => path !== null) ?? []
  const missing = agents?.filter(({ path }) => path === null).map(({ name }) => name) ?? []
  const likeliest = found.find(({ id }) => (id === thread?.agentId) === Boolean(isGone)) ?? found[0]
  const chosen = found.find(({ id }) => id === picked) ?? likeliest

  async function goOn(agentId: string): Promise<void> {
    const next = await call('threads.continueWith', { threadId, agentId })
    closeDialog()
    goOnIn(next)
  }

  const footer = (
    <>
      <Doing what={doing} />
      <Button disabled={!!doing} onClick={closeDialog}>
        Cancel
      </Button>
      <Button
        variant="primary"
        disabled={!chosen || !!doing}
        onClick={() => chosen && perform('Summarizing…', () => goOn(chosen.id))}
      >
        {chosen ? `Continue with ${chosen.name}` : 'Continue'}
      </Button>
    </>
  )
  return (
    <Dialog
      title={isGone ? 'Go on in the main folder' : 'Continue with another agent'}
      description={`A new thread starts in the ${isGone ? 'main' : 'same'} folder. Its agent gets a summary of “${thread?.title}”, which you can read there before you send anything.`}
      width={480}
      footer={footer}
      onClose={() => doing || closeDialog()}
    >
      <Failure text={failure} />
      {error && <Failed title="The agents can't be listed" message={error} onRetry={reload} />}
      {!agents && !error && <Loading label="Looking for agents…" />}
      {(thread?.status === 'working' || thread?.status === 'waiting') && (
        <Warning>This thread is in the middle of a turn, and goes on unless you stop it.</Warning>
      )}
      {found.length > 0 && (
        <div role="radiogroup" aria-label="Agent" className={styles.agents}>
          {found.map(({ id, name }) => (
            <label key={id} className={styles.tick}>
              <input
                type="radio"
                name="agent"
                checked={id === chosen?.id}
                disabled={!!doing}
                onChange={() => setPicked(id)}
              />
              {name}
              {id === thread?.agentId && <span className="dim">in a fresh session</span>}
            </label>
          ))}
        </div>
      )}
      {missing.length > 0 && (
        <p className={styles.note}>
          Not found: {missing.join(', ')}. Settings says how to get them.
        </p>
      )}
    </Dialog>
  )
}
