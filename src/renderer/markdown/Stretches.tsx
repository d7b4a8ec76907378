import { memo, type ReactElement, type ReactNode } from 'react'
import { inGroups } from '../code/groups.ts'
import styles from './stretches.module.css'
import { useSkippable } from './use-skippable.ts'

const GROUPS_PER_SECTION = 8

/** How the parts of one kind of text are drawn. It must be a constant. */
export interface StretchKind<Part> {
  /** Draws a group: about a screenful. `first` is the index of its first part. */
  draw: (parts: Part[], first: number) => ReactNode
  groupSize: number
  isSame: (a: Part, b: Part) => boolean
  className?: string
}

interface StretchesProps<Part> {
  kind: StretchKind<Part>
  parts: Part[]
}

interface StretchProps<Part> extends StretchesProps<Part> {
  first: number
  isSection: boolean
  maySkip: boolean
}

function Stretch<Part>(props: StretchProps<Part>): ReactElement {
  const { kind, parts, first, isSection, maySkip } = props
  return (
    <div className={`${styles.stretch} ${kind.className}`} data-skip={useSkippable(maySkip)}>
      {isSection
        ? inGroups(parts, kind.groupSize).map((group, index, all) => (
            <KeptStretch
              key={index}
              kind={kind}
              parts={group}
              first={first + index * kind.groupSize}
              isSection={false}
              // The browser checks on each for every frame, so a finished section goes as one.
              maySkip={!maySkip && index < all.length - 1}
            />
          ))
        : kind.draw(parts, first)}
    </div>
  )
}

// `memo` drops the type parameter.
const KeptStretch = memo(
  Stretch,
  (a, b) =>
    a.maySkip === b.maySkip &&
    a.kind === b.kind &&
    a.parts.length === b.parts.length &&
    a.parts.every((part, index) => a.kind.isSame(part, b.parts[index])),
) as typeof Stretch

/**
 * The parts of a text that grows at its end, in groups within sections, so that neither React nor
 * the browser looks at each part for every chunk.
 */
export function Stretches<Part>({ kind, parts }: StretchesProps<Part>): ReactNode {
  const size = kind.groupSize * GROUPS_PER_SECTION
  return inGroups(parts, size).map((section, index, all) => (
    <KeptStretch
      key={index}
      kind={kind}
      parts={section}
      first={index * size}
      isSection
      maySkip={index < all.length - 1}
    />
  ))
}
