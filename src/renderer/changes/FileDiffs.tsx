import { useState, type ReactElement, type ReactNode } from 'react'
import type { FileChanges, FileRow, GroupName } from '../../shared/changes.ts'
import { DiffView } from '../diff/DiffView.tsx'
import type { DiffLine } from '../diff/extras.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { ACTIONS, pressing } from './actions.ts'
import { isAt, quoteOf, type Anchor } from './comment-message.ts'
import { changeComments, useAnchors } from './comment-store.ts'
import { CommentField } from './CommentField.tsx'

const CAPTIONS: Record<GroupName, string> = {
  conflicted: 'against our side of the conflict',
  staged: 'against the last commit',
  unstaged: 'against what is staged or committed',
  branch: 'against where the branch left its base',
  turn: 'against the file before this turn changed it',
  thread: 'against the file before this thread changed it',
}

function captionOf(group: GroupName, file: FileRow, index: number, parts: number): string {
  if (parts > 1) return `part ${index + 1} of ${parts}, without what others changed in between`
  if (file.from !== null) return `against ${file.from}, its earlier name`
  return file.change === 'created' ? 'a new file' : CAPTIONS[group]
}

interface FileDiffsProps {
  group: GroupName
  file: FileRow
  changes: FileChanges
}

export function FileDiffs({ group, file, changes }: FileDiffsProps): ReactElement {
  const thread = useThread()
  const anchors = useAnchors(thread.threadId, file.path)
  /** The comment to focus. Each press mounts its field afresh. */
  const [asked, setAsked] = useState<{ at?: Anchor; presses: number }>({ presses: 0 })
  const { path, from } = file
  const anchorOf = ({ number, removed, text }: DiffLine): Anchor => ({
    ...{ path, removed },
    line: number,
    quote: quoteOf(text),
  })

  const commented = (line: DiffLine): Anchor | undefined =>
    anchors.find((at) => at.line === line.number && isAt(at, anchorOf(line)))
  const onComment = (line: DiffLine): void => {
    const known = commented(line)
    const at = known ?? anchorOf(line)
    if (!known) changeComments(thread.threadId, (all) => [...all, { at, text: '' }])
    setAsked({ at, presses: asked.presses + 1 })
  }
  const belowLine = (line: DiffLine, focusLine: () => void): ReactNode => {
    const at = commented(line)
    if (!at) return null
    const isAsked = asked.at === at
    return (
      <CommentField
        key={isAsked ? asked.presses : 0}
        at={at}
        autoFocus={isAsked}
        onDone={focusLine}
      />
    )
  }
  const hunkActions = (index: number): ReactNode => {
    const hunkId = changes.hunkIds[index] ?? ''
    return ACTIONS[group].map((action) => (
      <Button
        key={action.verb}
        variant="quiet"
        icon={action.icon}
        aria-label={`${action.verb} hunk ${index + 1}`}
        onClick={pressing(action, thread, { type: 'hunk', path, from, hunkId })}
      >
        {action.verb}
      </Button>
    ))
  }
  return (
    <>
      {changes.parts.map((diff, index) => (
        <DiffView
          key={index}
          diff={diff}
          caption={diff.caption ?? captionOf(group, file, index, changes.parts.length)}
          hunkActions={changes.hunkIds.length > 0 ? hunkActions : undefined}
          {...{ onComment, belowLine }}
        />
      ))}
    </>
  )
}
