import { useCallback, useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { join } from 'shlex'
import type { AgentInfo, CustomAgent } from '../../shared/agents.ts'
import type { AgentPlace } from '../../shared/contract/agents.ts'
import { tildePath } from '../../shared/format.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Copyable } from '../ui/Copyable.tsx'
import { useLoad } from '../ui/use-load.ts'
import { changeSettings } from '../workspace/actions.ts'
import { useWorkspace } from '../workspace/store.ts'
import { SignInState, Version } from './AgentFacts.tsx'
import { TextField } from './fields.tsx'
import styles from './Settings.module.css'

interface AgentRowProps {
  agent: AgentInfo
  custom: CustomAgent | undefined
  /** A custom agent's buttons. */
  children: ReactNode
}

/** Each row asks for its own facts, so a program that hangs holds up no other. */
export function AgentRow({ agent, custom, children }: AgentRowProps): ReactElement {
  const { id: agentId, name } = agent
  const override = useWorkspace(({ settings }) => settings.agentPaths[agentId])
  const [settingPath, setSettingPath] = useState(override !== undefined)
  const command = custom && join([custom.command, ...custom.args])
  const {
    value: place,
    error,
    reload,
  } = useLoad(useCallback(() => call('agents.place', { agentId }), [agentId]))
  // Look again when a path is set, and when the person is back from installing it.
  useEffect(() => {
    const stop = useWorkspace.subscribe(
      (now, before) => now.settings !== before.settings && reload(),
    )
    window.addEventListener('focus', reload)
    return () => {
      stop()
      window.removeEventListener('focus', reload)
    }
  }, [reload])
  const usable = place?.state === 'found' || place?.state === 'built-in'
  const program = JSON.stringify([place, command])

  return (
    <div role="group" aria-label={name} className={styles.agent}>
      <div>
        <div className={styles.entry}>
          <p className={styles.grow}>
            <span className={styles.name}>{name}</span>
            {usable && <Version key={program} agentId={agentId} />}
            {place?.state === 'absent' && <span className={styles.facts}>Not installed</span>}
          </p>
          {children}
          {!custom && place && place.state !== 'built-in' && (
            <Button
              variant="quiet"
              aria-expanded={settingPath}
              onClick={() => setSettingPath(!settingPath)}
            >
              Set path
            </Button>
          )}
        </div>
        <div role="status" className={styles.facts}>
          {error && <p className={styles.problem}>{error}</p>}
          {!error && !place && <p>Looking…</p>}
          {command && <code>{command}</code>}
          {place && !(command && usable) && <Place place={place} />}
          {usable && (
            <SignInState key={program} agentId={agentId} inBelay={place.state === 'built-in'} />
          )}
        </div>
      </div>
      {settingPath && (
        <TextField
          label="Path"
          placeholder="The program's full path. Leave it empty to search for it."
          value={override ?? ''}
          onChange={(path) => setPath(agentId, path.trim())}
        />
      )}
    </div>
  )
}

function setPath(agentId: string, path: string): void {
  const paths = Object.entries({ ...useWorkspace.getState().settings.agentPaths, [agentId]: path })
  changeSettings({ agentPaths: Object.fromEntries(paths.filter(([, set]) => set !== '')) })
}

function Place({ place }: { place: AgentPlace }): ReactElement {
  const home = useWorkspace((workspace) => workspace.home)
  switch (place.state) {
    case 'built-in':
      return <p>Part of Belay. Set it up below.</p>
    case 'found':
      return (
        <p>
          Found at <code>{tildePath(place.path, home)}</code>
        </p>
      )
    case 'broken':
      return <p className={styles.problem}>{place.problem}</p>
    case 'absent':
      return <InstallAdvice advice={place.advice} />
  }
}

function InstallAdvice({ advice }: { advice: string }): ReactElement {
  const command = /\binstall[^"]*"([^"]+)"/i.exec(advice)?.[1]
  const saysNoMore = advice === `Install it with "${command}", or set its path in Settings.`
  return (
    <>
      {!saysNoMore && <p>{advice}</p>}
      {command && (
        <div className={styles.install}>
          <Copyable label="Install command" text={command} />
        </div>
      )}
    </>
  )
}
