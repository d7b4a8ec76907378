import { Fragment, memo, type ReactElement } from 'react'
import { CopyButton } from '../code/CopyButton.tsx'
import { LineText } from '../code/LineText.tsx'
import type { ColouredLine } from '../code/segments.ts'
import { useColours } from '../code/use-colours.ts'
import styles from './Markdown.module.css'

/** Lines are drawn in groups, so that a new one lays out only the last group again. */
const GROUP_SIZE = 40

interface GroupProps {
  text: string
  firstLine: number
  colours: ColouredLine[]
}

const Group = memo(function Group({ text, firstLine, colours }: GroupProps) {
  return (
    <code>
      {text.split('\n').map((line, index) => (
        <Fragment key={index}>
          <LineText text={line} colours={colours[firstLine + index]} />
          {'\n'}
        </Fragment>
      ))}
    </code>
  )
})

export function CodeBlock({ code, language }: { code: string; language: string }): ReactElement {
  const colours = useColours(code, language)
  const lines = code.split('\n')
  const starts = Array.from(
    { length: Math.ceil(lines.length / GROUP_SIZE) },
    (_, group) => group * GROUP_SIZE,
  )
  return (
    <div className={styles.codeBlock}>
      <pre>
        {starts.map((start) => (
          <Group
            key={start}
            text={lines.slice(start, start + GROUP_SIZE).join('\n')}
            firstLine={start}
            colours={colours}
          />
        ))}
      </pre>
      <CopyButton text={code} label="Copy code" className={styles.copy} />
    </div>
  )
}
