import { Fragment, type ReactElement } from 'react'
import { CopyButton } from '../code/CopyButton.tsx'
import { LineText } from '../code/LineText.tsx'
import { useColours } from '../code/use-colours.ts'
import styles from './Markdown.module.css'

export function CodeBlock({ code, language }: { code: string; language: string }): ReactElement {
  const colours = useColours(code, language)
  return (
    <div className={styles.codeBlock}>
      <pre>
        <code>
          {colours.length === 0
            ? code
            : code.split('\n').map((line, index) => (
                <Fragment key={index}>
                  {index > 0 && '\n'}
                  <LineText text={line} colours={colours[index]} />
                </Fragment>
              ))}
        </code>
      </pre>
      <CopyButton text={code} label="Copy code" className={styles.copy} />
    </div>
  )
}
