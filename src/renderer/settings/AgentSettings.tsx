import { useEffect, type ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import type { AgentInstall } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { changeSettings } from '../workspace/actions.ts'
import { useWorkspace } from '../workspace/store.ts'
import { Section, TextField } from './fields.tsx'
import styles from './Settings.module.css'

const findAgents = (): Promise<AgentInstall[]> => call('agents.find', {})

export function AgentSettings(): ReactElement {
  const { value: agents, error, reload } = useLoad(findAgents)
  // Look again when a path is set, and when the person is back from installing one.
  useEffect(() => {
    const stop = useWorkspace.subscribe(({ settings }, before) => {
      const [now, then] = [settings.agentPaths, before.settings.agentPaths]
      if (JSON.stringify(now) !== JSON.stringify(then)) reload()
    })
    window.addEventListener('focus', reload)
    return () => {
      stop()
      window.removeEventListener('focus', reload)
    }
  }, [reload])
  return (
    <Section title="Agents">
      {error && <Failed title="The search for agents failed" message={error} onRetry={reload} />}
      {!error && !agents && <Loading label="Looking for agents…" />}
      {agents?.map((agent) => (
        <AgentPath key={agent.id} agent={agent} />
      ))}
    </Section>
  )
}

function AgentPath({ agent }: { agent: AgentInstall }): ReactElement {
  const paths = useWorkspace((workspace) => workspace.settings.agentPaths)
  const home = useWorkspace((workspace) => workspace.home)
  const setPath = (path: string): void => {
    const entries = Object.entries({ ...paths, [agent.id]: path.trim() })
    changeSettings({ agentPaths: Object.fromEntries(entries.filter(([, set]) => set !== '')) })
  }
  const description = (
    <div role="status">
      {agent.path && (
        <p>
          Found at <code>{tildePath(agent.path, home)}</code>
        </p>
      )}
      {agent.problem && <p className={styles.problem}>{agent.problem}</p>}
    </div>
  )
  return (
    <TextField
      label={agent.name}
      description={description}
      placeholder="The program's full path, to set it by hand"
      value={paths[agent.id] ?? ''}
      onChange={setPath}
    />
  )
}
