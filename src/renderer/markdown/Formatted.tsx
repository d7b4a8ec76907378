import type { Element } from 'hast'
import { memo } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { stopIfScrolls } from '../ui/focus.ts'
import { InnerCode } from './InnerCode.tsx'
import { FileLink, Link } from './Link.tsx'
import styles from './Markdown.module.css'
import {
  keepOnly,
  linkFileMentions,
  loosenFirstList,
  refuseDeepNesting,
  wrapRawHtml,
  type PiecePart,
} from './plugins.ts'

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
    return <InnerCode code={textOf(code).replace(/\n$/, '')} language={language ?? ''} />
  },
  table: ({ children }) => (
    <div ref={stopIfScrolls} className={styles.table}>
      <table>{children}</table>
    </div>
  ),
}

const plugins = [remarkGfm, refuseDeepNesting, linkFileMentions, wrapRawHtml]

/** `Link` decides what may open; no address reaches the page unjudged. */
const keepUrl = (url: string): string => url

interface FormattedProps {
  text: string
  /** For a piece of a run. */
  part?: PiecePart
  loose?: boolean
}

export const Formatted = memo(function Formatted({ text, part, loose }: FormattedProps) {
  return (
    <ReactMarkdown
      remarkPlugins={loose ? [loosenFirstList, ...plugins] : plugins}
      rehypePlugins={part && [[keepOnly, part]]}
      components={components}
      urlTransform={keepUrl}
    >
      {text}
    </ReactMarkdown>
  )
})
