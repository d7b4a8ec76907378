import { memo, useState, type ReactNode } from 'react'
import { CodeBlock } from './CodeBlock.tsx'
import { leadingFence } from './fence.ts'
import { Formatted } from './Formatted.tsx'
import { addedBetween } from './growth.ts'
import { ListRun } from './ListRun.tsx'
import styles from './Markdown.module.css'
import type { MarkdownProps } from './Markdown.tsx'
import { extend, resplit, unsplit, type Block } from './split-blocks.ts'
import stretchStyles from './stretches.module.css'
import { Stretches, type StretchKind } from './Stretches.tsx'
import { TableRun } from './TableRun.tsx'

export const BlockView = memo(function BlockView({ block }: { block: Block }) {
  const [run, text] = typeof block === 'string' ? [undefined, block] : [block, block.open]
  if (run && run.type !== 'code') {
    return (
      <>
        {run.type === 'list' ? <ListRun run={run} /> : <TableRun run={run} />}
        {/* Nothing can follow a list within its last item's first line. */}
        {/\n./.test(text) && <Formatted text={text} part="rest" />}
      </>
    )
  }
  const fence = leadingFence(text)
  if (!fence || fence.rest) return <Formatted text={text} />
  return <CodeBlock settled={run?.settled} code={fence.code} language={fence.label} />
})

const BLOCKS: StretchKind<Block> = {
  draw: (blocks) => blocks.map((block, index) => <BlockView key={index} block={block} />),
  groupSize: 8,
  isSame: Object.is,
  className: `${styles.markdown} ${stretchStyles.blocks}`,
}

export function Blocks({ text, streaming, growth }: MarkdownProps): ReactNode {
  const [isGrouped, setGrouped] = useState(Boolean(streaming))
  if (streaming && !isGrouped) setGrouped(true)
  const [read, setRead] = useState(() => ({
    split: streaming ? resplit(unsplit(''), text) : unsplit(text),
    growth,
  }))
  if (!isGrouped) return <BlockView block={text} />
  if (read.split.text !== text) {
    const added = addedBetween(read.growth, growth)
    const split = added ? extend(read.split, text, added) : resplit(read.split, text)
    setRead({ split, growth })
    // React draws this again at once.
    return null
  }
  return <Stretches kind={BLOCKS} parts={read.split.blocks} />
}
