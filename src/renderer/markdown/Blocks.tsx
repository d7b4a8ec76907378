import { memo, useEffect, useState, type ReactNode } from 'react'
import { CodeBlock } from './CodeBlock.tsx'
import { leadingFence } from './fence.ts'
import { Formatted } from './Formatted.tsx'
import { addedBetween, type Growth } from './growth.ts'
import { isInner } from './inner-fence.ts'
import { OpenFence } from './InnerCode.tsx'
import { ListRun } from './ListRun.tsx'
import styles from './Markdown.module.css'
import type { MarkdownProps } from './Markdown.tsx'
import { caughtUp, pace, pauseMs, type Paced } from './pace.ts'
import type { Run } from './runs.ts'
import { finish, resplit, unsplit, type Block } from './split-blocks.ts'
import stretchStyles from './stretches.module.css'
import { Stretches, type StretchKind } from './Stretches.tsx'
import { TableRun } from './TableRun.tsx'

const OuterBlock = memo(function OuterBlock({ block }: { block: string | Run }) {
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

export const BlockView = memo(function BlockView({ block }: { block: Block }) {
  return (
    <OpenFence fence={isInner(block) ? block : undefined}>
      <OuterBlock block={isInner(block) ? block.around : block} />
    </OpenFence>
  )
})

const BLOCKS: StretchKind<Block> = {
  draw: (blocks) => blocks.map((block, index) => <BlockView key={index} block={block} />),
  groupSize: 8,
  isSame: Object.is,
  className: `${styles.markdown} ${stretchStyles.blocks}`,
}

const HELD_LINES: StretchKind<string> = {
  draw: (lines) => <p className={styles.plain}>{lines.join('')}</p>,
  groupSize: 16,
  isSame: Object.is,
  className: '',
}

/** The newest text, as written. In stretches, so that only its last lines are laid out again. */
function Held({ text }: { text: string }): ReactNode {
  return (
    <div>
      <Stretches kind={HELD_LINES} parts={text.split(/(?<=\n)/)} />
    </div>
  )
}

interface Read extends Paced {
  text: string
  streaming: boolean | undefined
  growth: Growth | undefined
}

function follow(read: Read, { text, streaming, growth }: MarkdownProps): Read {
  const added =
    addedBetween(read.growth, growth) ||
    (text.slice(0, read.text.length) === read.text ? text.slice(read.text.length) : undefined)
  const paced =
    streaming && added !== undefined
      ? pace(read, text, added)
      : { split: resplit(read.split, text), held: '' }
  return { ...paced, ...(!streaming && { split: finish(paced.split) }), text, streaming, growth }
}

export function Blocks(props: MarkdownProps): ReactNode {
  const { text, streaming, growth } = props
  const [read, setRead] = useState<Read>()
  useEffect(() => {
    if (!read?.held) return
    const catchUp = (): void => setRead((now) => now && { ...now, ...caughtUp(now) })
    const timer = setTimeout(catchUp, pauseMs(read))
    return () => clearTimeout(timer)
  }, [read])
  if (!read && !streaming) return <OuterBlock block={text} />
  if (!read || read.text !== text || read.streaming !== streaming) {
    setRead(
      read
        ? follow(read, props)
        : { split: resplit(unsplit(''), text), held: '', text, streaming, growth },
    )
    // React draws this again at once.
    return null
  }
  return (
    <>
      <Stretches kind={BLOCKS} parts={read.split.blocks} />
      {read.held && <Held text={read.held} />}
    </>
  )
}
