import type { Element } from 'hast'
import { memo, useState, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { CodeBlock } from './CodeBlock.tsx'
import { leadingFence } from './fence.ts'
import { FileLink, Link } from './Link.tsx'
import styles from './Markdown.module.css'
import type { MarkdownProps } from './Markdown.tsx'
import { linkFileMentions, refuseDeepNesting, wrapRawHtml } from './plugins.ts'
import { resplit, unsplit } from './split-blocks.ts'

const textOf = (node: Element | undefined): string =>
  node?.children.map((child) => (child.type === 'text' ? child.value : '')).join('') ?? ''

const components: Components = {
  a: ({ href = '', children }) => <Link target={href}>{children}</Link>,
  // Loading an image would tell its server what the agent has read.
  img: ({ src = '', alt }) => <Link target={src}>{`Image: ${alt || src}`}</Link>,
  code: ({ node, children }) => (
    <FileLink target={textOf(node)}>
      <code>{children}</code>
    </FileLink>
  ),
  pre: ({ node }) => {
    const code = node?.children.find((child) => child.type === 'element')
    const language = /language-([^,]+)/.exec(String(code?.properties.className ?? ''))?.[1]
    return <CodeBlock code={textOf(code).replace(/\n$/, '')} language={language ?? ''} />
  },
  table: ({ children }) => (
    <div className={styles.table}>
      <table>{children}</table>
    </div>
  ),
}

const plugins = [remarkGfm, refuseDeepNesting, linkFileMentions, wrapRawHtml]

/** `Link` decides what may open; no address reaches the page unjudged. */
const keepUrl = (url: string): string => url

const Block = memo(function Block({ text }: { text: string }) {
  const fence = leadingFence(text)
  if (fence && !fence.rest) return <CodeBlock code={fence.code} language={fence.label} />
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={keepUrl}>
      {text}
    </ReactMarkdown>
  )
})

export function Blocks({ text, streaming }: MarkdownProps): ReactNode {
  const [split, setSplit] = useState(() => (streaming ? resplit(unsplit(''), text) : unsplit(text)))
  if (split.text !== text) setSplit(resplit(split, text))
  return split.blocks.map((block, index) => <Block key={index} text={block} />)
}
