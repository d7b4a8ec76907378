import type { ReactElement } from 'react'
import { findable } from '../../find/matches.ts'
import { useFind, useSeek } from '../../find/store.ts'
import { Markdown, PlainText, type MarkdownProps } from '../../markdown/Markdown.tsx'

/** An item's Markdown. It shows as written while find is on a match that formatting would hide. */
export function Prose({ itemId, ...markdown }: MarkdownProps & { itemId: string }): ReactElement {
  const seek = useSeek(itemId, 'row')
  const asWritten = useFind((find) => seek !== null && find.asWritten === seek)
  return (
    <div {...findable(seek)} data-find-formatted={!asWritten}>
      {asWritten ? <PlainText text={markdown.text} /> : <Markdown {...markdown} />}
    </div>
  )
}
