import { memo, type ReactNode } from 'react'
import { segmentsOf, type ColouredLine, type Span } from './segments.ts'

interface LineTextProps {
  text: string
  colours: ColouredLine | undefined
  marks?: Span[]
}

export const LineText = memo(function LineText({ text, colours, marks }: LineTextProps): ReactNode {
  return segmentsOf(text, colours, marks).map((segment, index) => {
    const Tag = segment.marked ? 'mark' : 'span'
    return segment.marked || segment.colour ? (
      <Tag key={index} style={{ color: segment.colour }}>
        {segment.text}
      </Tag>
    ) : (
      segment.text
    )
  })
})
