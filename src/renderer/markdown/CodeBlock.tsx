import { Fragment, useMemo, type ReactElement } from 'react'
import { CopyButton } from '../code/CopyButton.tsx'
import { inGroups, sameItems } from '../code/groups.ts'
import { LineText } from '../code/LineText.tsx'
import type { ColouredLine } from '../code/segments.ts'
import { useColours } from '../code/use-colours.ts'
import { stopIfScrolls } from '../ui/focus.ts'
import styles from './Markdown.module.css'
import { PIECE_LINES } from './runs.ts'
import stretchStyles from './stretches.module.css'
import { Stretches, type StretchKind } from './Stretches.tsx'

interface Piece {
  code: string
  colours: ColouredLine[]
}

const drawPiece = ({ code, colours }: Piece, key: number): ReactElement => (
  <code key={key}>
    {code.split('\n').map((line, index) => (
      <Fragment key={index}>
        <LineText text={line} colours={colours[index]} />
        {'\n'}
      </Fragment>
    ))}
  </code>
)

const LINES: StretchKind<Piece> = {
  draw: (pieces) => pieces.map(drawPiece),
  groupSize: 1,
  isSame: (a, b) => a.code === b.code && sameItems(a.colours, b.colours),
  className: stretchStyles.wide,
}

interface CodeBlockProps {
  /** Whole pieces that come before `code`. */
  settled?: string[]
  code: string
  language: string
}

export function CodeBlock({ settled, code, language }: CodeBlockProps): ReactElement {
  const codes = useMemo(() => {
    const open = inGroups(code.split('\n'), PIECE_LINES).map((lines) => lines.join('\n'))
    return [...(settled ?? []), ...open]
  }, [settled, code])
  const colours = inGroups(useColours(codes, language), PIECE_LINES)
  const pieces = codes.map((code, index) => ({ code, colours: colours[index] ?? [] }))
  return (
    <div className={styles.codeBlock}>
      <pre ref={stopIfScrolls}>
        {pieces.length === 1 ? pieces.map(drawPiece) : <Stretches kind={LINES} parts={pieces} />}
      </pre>
      <CopyButton text={() => codes.join('\n')} label="Copy code" className={styles.copy} />
    </div>
  )
}
