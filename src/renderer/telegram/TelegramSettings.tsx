import { QrCode } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import type {
  TelegramSettings as Settings,
  TelegramStatus,
} from '../../shared/contract/telegram.ts'
import { apiUrlProblem, describeConnection, TELEGRAM_WARNING } from '../../shared/telegram.ts'
import { call, on } from '../bridge.ts'
import { OnOff, Row, Section, TextField } from '../settings/fields.tsx'
import { KeyField } from '../settings/KeyField.tsx'
import shared from '../settings/Settings.module.css'
import { Button } from '../ui/Button.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { useNow } from '../ui/use-now.ts'
import { currentProjectId } from '../workspace/current-project.ts'
import { listedProjects } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { ChatRow } from './ChatRow.tsx'
import { PairChatDialog } from './PairChatDialog.tsx'
import styles from './telegram.module.css'

const loadStatus = (): Promise<TelegramStatus> => call('telegram.status', {})
const change = (patch: Partial<Settings>): void => attempt(call('telegram.configure', { patch }))

/** A worktree isn't among the choices, so its parent stands for it. */
function listedProjectOnScreen(): string | null {
  const id = currentProjectId()
  return useWorkspace.getState().projects[id ?? '']?.worktree?.parentId ?? id
}

export function TelegramSettings(): ReactElement {
  const { value, error, reload } = useLoad(loadStatus)
  useEffect(() => on('telegram.changed', reload), [reload])
  const [pairing, setPairing] = useState(false)
  return (
    <Section
      title="Telegram"
      description={TELEGRAM_WARNING}
      action={
        value?.connection.state === 'connected' && (
          <Button icon={QrCode} onClick={() => setPairing(true)}>
            Pair a chat…
          </Button>
        )
      }
    >
      {error && <Failed title="The bot's state did not load" message={error} onRetry={reload} />}
      {!value && !error && <Loading />}
      {value && <BotSwitch {...value} />}
      {value?.settings.enabled && <BotFields {...value.settings} />}
      {value?.settings.enabled && value.chats.length === 0 && (
        <p className="dim">No chat is paired. The bot answers nobody else.</p>
      )}
      {value?.chats.map((chat) => (
        <ChatRow key={chat.id} chat={chat} />
      ))}
      {pairing && <PairChatDialog onClose={() => setPairing(false)} />}
    </Section>
  )
}

function BotSwitch({ settings, connection }: TelegramStatus): ReactElement {
  const { state, problem, retryAt } = connection
  const description = {
    off: 'Make a bot with @BotFather in Telegram, switch this on, and enter its token.',
    connected: <span className={shared.good}>{describeConnection(connection)}</span>,
  }[state as string]
  return (
    <Row
      label="Run a Telegram bot"
      description={
        retryAt ? (
          <Retry at={retryAt} />
        ) : (
          !problem && (description ?? describeConnection(connection))
        )
      }
      problem={problem}
    >
      {(control) => (
        <OnOff
          {...control}
          checked={settings.enabled}
          onCheckedChange={(enabled) =>
            change({ enabled, ...(!settings.projectId && { projectId: listedProjectOnScreen() }) })
          }
        />
      )}
    </Row>
  )
}

function Retry({ at }: { at: number }): string {
  const seconds = Math.ceil((at - useNow(1000)) / 1000)
  return seconds > 0 ? `Trying again in ${seconds} s.` : 'Trying again…'
}

function BotFields({ projectId, agentId, apiUrl }: Settings): ReactElement {
  const projects = useWorkspace((workspace) => workspace.projects)
  const agents = useWorkspace((workspace) => workspace.agents)
  const offered = Object.values(agents).filter(({ traits }) => !traits.scripted)
  return (
    <>
      <KeyField name="telegram" hasAddress={false} />
      <Choice
        label="Project"
        description="Where the chats' threads start."
        options={listedProjects(projects)}
        value={projectId ?? ''}
        onChange={(id) => change({ projectId: id })}
      />
      <Choice
        label="Agent"
        options={[{ id: '', name: "The project's own" }, ...offered]}
        value={agentId ?? ''}
        onChange={(id) => change({ agentId: id || null })}
      />
      <TextField
        label="Bot API address"
        description="For a self-hosted server, which is sent the token. Leave it empty for Telegram's own."
        check={(text) => apiUrlProblem(text.trim())}
        value={apiUrl}
        onChange={(text) => change({ apiUrl: text })}
      />
    </>
  )
}

interface ChoiceProps {
  label: string
  description?: string
  options: { id: string; name: string }[]
  value: string
  onChange: (id: string) => void
}

function Choice({ options, value, onChange, ...words }: ChoiceProps): ReactElement {
  const isGone = !options.some(({ id }) => id === value)
  return (
    <Row {...words} problem={isGone ? 'The one that was chosen is gone. Choose another.' : null}>
      {(control) => (
        <select
          {...control}
          className={`field ${styles.choice}`}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        >
          {isGone && <option value={value} disabled />}
          {options.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Row>
  )
}
