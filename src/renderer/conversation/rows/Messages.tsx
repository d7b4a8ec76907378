import { Pencil, Pin, PinOff } from 'lucide-react'
import { useEffect, type ReactElement } from 'react'
import type { ItemOf } from '../../../shared/items.ts'
import { call } from '../../bridge.ts'
import { CopyButton } from '../../code/CopyButton.tsx'
import { Thumbnail } from '../../composer/Thumbnail.tsx'
import { findable } from '../../find/matches.ts'
import { useSeek } from '../../find/store.ts'
import { ForkButton } from '../../parallel/ForkButton.tsx'
import { useThread } from '../../thread/context.ts'
import { IconButton } from '../../ui/Button.tsx'
import { attempt } from '../../ui/toasts.ts'
import { useConversation } from '../context.ts'
import { keepOpen } from '../row-state.ts'
import { CheckpointFailure, RestoreButton } from './Checkpoint.tsx'
import { Folded } from './Folded.tsx'
import styles from './messages.module.css'
import { Prose } from './Prose.tsx'

const USER_FOLD = { lines: 8, characters: 600 }
const REPLY_FOLD = { lines: 20, characters: 1500 }

function PinButton({ item: { id, pinned } }: { item: ItemOf<'user' | 'reply'> }): ReactElement {
  const { threadId } = useThread()
  const toggle = (): void => attempt(call('items.pin', { threadId, itemId: id, pinned: !pinned }))
  return (
    <IconButton icon={pinned ? PinOff : Pin} label={pinned ? 'Unpin' : 'Pin'} onClick={toggle} />
  )
}

function PinMark({ pinned }: { pinned: boolean }): ReactElement | null {
  return pinned ? <Pin role="img" aria-label="Pinned" className={styles.pinMark} /> : null
}

export function UserMessage({ item }: { item: ItemOf<'user'> }): ReactElement {
  const { compose } = useThread()
  const seek = useSeek(item.id, 'row')
  const { id, text, images } = item
  return (
    <article aria-label="You" className={styles.user} data-item-id={id}>
      {images.length > 0 && (
        <div className={styles.images}>
          {images.map((image) => (
            <Thumbnail key={image.id} image={image} />
          ))}
        </div>
      )}
      {text && (
        <div className={styles.bubble}>
          <PinMark pinned={item.pinned} />
          <Folded itemId={id} text={text} size={USER_FOLD}>
            {(shown) => <p {...findable(seek)}>{shown}</p>}
          </Folded>
        </div>
      )}
      <CheckpointFailure item={item} />
      <div className={styles.tools}>
        {text && <CopyButton text={text} />}
        <IconButton
          icon={Pencil}
          label="Edit and resend"
          onClick={() => compose({ text, images })}
        />
        <PinButton item={item} />
        <ForkButton item={item} />
        <RestoreButton item={item} />
      </div>
    </article>
  )
}

export function Reply({ item }: { item: ItemOf<'reply'> }): ReactElement {
  const { agentName } = useThread()
  const { openedAt } = useConversation()
  const { id, text, streaming } = item
  const watched = streaming || item.at >= openedAt
  useEffect(() => {
    if (watched) keepOpen(id)
  }, [watched, id])
  return (
    <article
      aria-label={item.parentId ? 'Subagent' : agentName}
      aria-busy={streaming}
      className={styles.reply}
      data-item-id={id}
    >
      <PinMark pinned={item.pinned} />
      <Folded itemId={id} text={text} size={REPLY_FOLD} openByDefault={watched} growing={streaming}>
        {(shown) => <Prose item={item} text={shown} />}
      </Folded>
      {!streaming && (
        <div className={styles.tools}>
          <CopyButton text={text} />
          <PinButton item={item} />
          <ForkButton item={item} />
        </div>
      )}
    </article>
  )
}
