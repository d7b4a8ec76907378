import type { ReactElement } from 'react'
import type { ItemOf } from '../../../shared/items.ts'
import { findable } from '../../find/matches.ts'
import { useFind, useSeek } from '../../find/store.ts'
import { Markdown, PlainText } from '../../markdown/Markdown.tsx'
import { useConversation } from '../context.ts'

interface ProseProps {
  item: ItemOf<'reply' | 'reasoning'>
  /** Its text, or the opening of a finished one. */
  text: string
}

/** An item's Markdown. It shows as written while find is on a match that formatting would hide. */
export function Prose({ item, text }: ProseProps): ReactElement {
  const seek = useSeek(item.id, 'row')
  const { items } = useConversation()
  const growth = item.streaming ? items.growthOf(item) : undefined
  const asWritten = useFind((find) => seek !== null && find.asWritten === seek)
  return (
    <div {...findable(seek)} data-find-formatted={!asWritten}>
      {asWritten ? (
        <PlainText text={text} />
      ) : (
        <Markdown text={text} streaming={item.streaming} growth={growth} />
      )}
    </div>
  )
}
