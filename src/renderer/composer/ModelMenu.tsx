import { ChevronDown, RotateCw, Settings } from 'lucide-react'
import { useCallback, type ReactElement } from 'react'
import type { AgentOptions } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { showAgentSettings } from '../settings/pages.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../ui/Menu.tsx'
import { Spinner } from '../ui/Status.tsx'
import { createKept } from '../ui/storage.ts'
import { useLoad } from '../ui/use-load.ts'
import styles from './Composer.module.css'
import { returnToMessageBox } from './focus.ts'
import { useAgent, useCanChangeAgent } from './use-agent.ts'
import type { Chooser } from './use-choices.ts'

type Model = AgentOptions['models'][number]

/** So that the button can name a model without starting the agent. */
const useModelNames = createKept<Record<string, string>>('model-names', {})

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

export function ModelMenu({ chooser }: { chooser: Chooser }): ReactElement {
  const { agentName } = useThread()
  const { model, effort } = chooser.choices
  const agentId = useAgent()?.id
  // Beside the agent's own menu, its name would be said twice.
  const unchosen = useCanChangeAgent() ? 'Default model' : agentName
  const name = useModelNames((names) =>
    model === null ? unchosen : (names[`${agentId}/${model}`] ?? model),
  )
  const label = effort ? `${name} · ${capitalised(effort)}` : name
  // A short word leaves the room to the agent's name, which stands beside it until the first message.
  const shown = label === 'Default model' ? 'Model' : label
  const trigger = (
    <Button variant="quiet" aria-label={`Model: ${label}`} className={styles.model}>
      <span className="truncate">{shown}</span>
      <ChevronDown aria-hidden />
    </Button>
  )
  return (
    <Menu
      side="top"
      style={{ maxWidth: 460 }}
      trigger={trigger}
      onCloseAutoFocus={returnToMessageBox}
    >
      <ModelItems key={agentId} {...chooser} />
    </Menu>
  )
}

function ModelItems({ choices, choose }: Chooser): ReactElement {
  const { threadId, agentName } = useThread()
  const agentId = useAgent()?.id
  const { value, error, reload } = useLoad(
    useCallback(() => call('threads.agentOptions', { threadId }), [threadId]),
  )
  if (error) {
    const retry = (event: Event): void => {
      event.preventDefault()
      reload()
    }
    return (
      <>
        <MenuItem icon={RotateCw} label="Try again" description={error} onSelect={retry} />
        <MenuItem icon={Settings} label="Open Settings" onSelect={showAgentSettings} />
      </>
    )
  }
  if (!value) {
    return (
      <p role="status" className={styles.menuStatus}>
        <Spinner /> Asking {agentName} for its models…
      </p>
    )
  }

  // With the model left to the agent, any effort that some model takes may apply.
  const effortsOf = (id: string | null): string[] => [
    ...new Set(value.models.flatMap((model) => (id && id !== model.id ? [] : model.efforts))),
  ]
  const pick = (model: Model | null): void => {
    if (model) useModelNames.setState({ [`${agentId}/${model.id}`]: model.name })
    const id = model?.id ?? null
    choose({ model: id, effort: effortsOf(id).find((one) => one === choices.effort) ?? null })
  }
  const efforts = effortsOf(choices.model)
  return (
    <>
      <MenuLabel>Model</MenuLabel>
      <MenuItem
        label="Default model"
        description={`As set in ${agentName}`}
        checked={choices.model === null}
        onSelect={() => pick(null)}
      />
      {value.models.map((model) => (
        <MenuItem
          key={model.id}
          label={model.name}
          description={model.description}
          checked={choices.model === model.id}
          onSelect={() => pick(model)}
        />
      ))}
      {efforts.length > 0 && (
        <>
          <MenuSeparator />
          <MenuLabel>Effort</MenuLabel>
          <div role="group" aria-label="Effort" className={styles.efforts}>
            {[null, ...efforts].map((effort) => (
              <MenuItem
                key={effort}
                label={effort ? capitalised(effort) : 'Default'}
                checked={choices.effort === effort}
                onSelect={() => choose({ effort })}
              />
            ))}
          </div>
        </>
      )}
    </>
  )
}
