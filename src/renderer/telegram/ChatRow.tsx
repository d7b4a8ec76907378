import { useState, type ReactElement } from 'react'
import type { TelegramChat } from '../../shared/contract/telegram.ts'
import { describeChat } from '../../shared/telegram.ts'
import { call } from '../bridge.ts'
import { formatDay } from '../history/when.ts'
import { OnOff } from '../settings/fields.tsx'
import shared from '../settings/Settings.module.css'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { attempt } from '../ui/toasts.ts'
import styles from './telegram.module.css'

export function ChatRow({ chat }: { chat: TelegramChat }): ReactElement {
  const { id: chatId, name, username, pairedAt } = chat
  const [asking, setAsking] = useState(false)
  return (
    <div role="group" aria-label={name} className={shared.entry}>
      <div className={shared.grow}>
        <span className={shared.name}>{name}</span>
        <p className={shared.facts}>
          {username ? `@${username}` : `Chat ${chatId}`} · paired {formatDay(pairedAt)}
        </p>
        {chat.relaysApprovals && (
          <p className={shared.facts}>
            Commands and diffs that wait for you, in any project, go through Telegram.
          </p>
        )}
      </div>
      <label className={styles.relay}>
        Relay approvals
        <OnOff
          checked={chat.relaysApprovals}
          onCheckedChange={(relaysApprovals) =>
            attempt(call('telegram.setRelay', { chatId, relaysApprovals }))
          }
        />
      </label>
      <Button onClick={() => setAsking(true)}>Revoke…</Button>
      {asking && (
        <Confirm
          title={`Revoke ${describeChat(chat)}?`}
          description="Its run is stopped, and its waiting messages are dropped. Its threads stay."
          verb="Revoke"
          run={() => call('telegram.revoke', { chatId })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  )
}
