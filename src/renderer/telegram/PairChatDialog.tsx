import { useEffect, useState, type ReactElement } from 'react'
import type { TelegramPairing } from '../../shared/contract/telegram.ts'
import { describeChat } from '../../shared/telegram.ts'
import { call, on } from '../bridge.ts'
import { Expiry, QrCode } from '../connect/Pairing.tsx'
import { Button } from '../ui/Button.tsx'
import { Copyable } from '../ui/Copyable.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { attempt, showToast } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { useNow } from '../ui/use-now.ts'
import styles from './telegram.module.css'

const startPairing = (): Promise<TelegramPairing> => call('telegram.startPairing', {})

export function PairChatDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { value, error, reload } = useLoad(startPairing)
  const [withdrawn, setWithdrawn] = useState<TelegramPairing>()
  const now = useNow(1000)
  useEffect(
    () =>
      on('telegram.pairingEnded', ({ chat }) => {
        if (!chat) return setWithdrawn(value)
        showToast(`Paired ${describeChat(chat)}.`)
        onClose()
      }),
    [onClose, value],
  )
  useEffect(() => () => attempt(call('telegram.cancelPairing', {})), [])
  const seconds = value ? Math.floor((value.expiresAt - now) / 1000) : 0
  const isOver = value !== undefined && (seconds <= 0 || withdrawn === value)
  const footer = (
    <>
      {value && !isOver && <Expiry seconds={seconds} />}
      <Button onClick={onClose}>Cancel</Button>
      {isOver && (
        <Button variant="primary" onClick={reload}>
          New code
        </Button>
      )}
    </>
  )
  return (
    <Dialog
      title="Pair a chat"
      description="The code works once, while this is open. Whoever sends it can run any command on this computer."
      width={460}
      {...{ footer, onClose }}
    >
      {error && <Failed title="No code could be made" message={error} onRetry={reload} />}
      {!value && !error && <Loading />}
      {isOver && (
        <p role="alert">
          {withdrawn === value
            ? 'The code was withdrawn, because the bot was sent too many wrong ones.'
            : 'The code has expired.'}
        </p>
      )}
      {value && !isOver && (
        <div className={styles.pairing}>
          <QrCode text={value.url} />
          <Copyable label="Pairing link" copyLabel="Copy the link" text={value.url} />
          <p className="dim">
            Open the link and press Start, or send the bot <code>{value.code}</code>.
          </p>
        </div>
      )}
    </Dialog>
  )
}
