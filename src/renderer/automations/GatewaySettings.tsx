import type { ReactElement } from 'react'
import { call } from '../bridge.ts'
import { switchService, useRemoteStatus } from '../connect/remote-status.ts'
import { Section, Toggle } from '../settings/fields.tsx'
import { Copyable } from '../ui/Copyable.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import styles from './automations.module.css'

const FULL_MODE =
  'Each request runs in Full mode with nobody watching: the agent edits files and runs commands without asking, outside the project too. It takes a key with full access, made in “Agents & MCP”.'

const findAgents = () => call('agents.find', {})

const exampleFor = (address: string, model: string): string =>
  [
    `curl ${address}/chat/completions`,
    '-H "Authorization: Bearer $BELAY_KEY"',
    "-H 'Content-Type: application/json'",
    `-d '{"model": "${model}",\n       "messages": [{"role": "user", "content": "Run the tests"}]}'`,
  ].join(' \\\n  ')

export function GatewaySettings(): ReactElement {
  const { value: status, error, reload } = useRemoteStatus()
  const isOn = status?.settings.services.includes('gateway') ?? false
  const url = status?.urls[0]
  return (
    <Section
      title="Gateway"
      description="Lets any program that speaks OpenAI's chat API give an agent work. Each conversation is a thread."
    >
      {error && <Failed title="Its state could not be read" message={error} onRetry={reload} />}
      {!error && !status && <Loading />}
      {status && (
        <Toggle
          label="Answer OpenAI-compatible requests"
          description={FULL_MODE}
          checked={isOn}
          onChange={(checked) => attempt(switchService('gateway', checked))}
        />
      )}
      {isOn && url && <HowToCall address={`${url}/v1`} />}
      {isOn && status?.problem && <p className={styles.problem}>{status.problem}</p>}
    </Section>
  )
}

function HowToCall({ address }: { address: string }): ReactElement {
  const { value: agents, error } = useLoad(findAgents)
  const models = agents?.filter(({ path }) => path !== null).map(({ id }) => id) ?? []
  return (
    <div className={styles.howTo}>
      <Labelled label="Base URL" text={address} />
      {error && <p className={styles.problem}>{error}</p>}
      {models[0] && (
        <>
          <Labelled label="Example" text={exampleFor(address, models[0])} />
          <p className={styles.facts}>
            The model is an agent ({models.join(', ')}), or <code>agent/model</code>. If the key has
            several projects, name one in the header <code>X-Belay-Project</code>.
          </p>
        </>
      )}
    </div>
  )
}

function Labelled({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <div className={styles.field}>
      {label}
      <Copyable label={label} text={text} />
    </div>
  )
}
