import { useState, type ReactElement, type ReactNode } from 'react'
import type { FileChanges, FileRow, GroupName } from '../../shared/changes.ts'
import { DiffView } from '../diff/DiffView.tsx'
import type { DiffLine } from '../diff/extras.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { act, ACTIONS } from './actions.ts'
import { isAt, quoteOf, type Anchor } from './comment-message.ts'
import { changeComments, useComments } from './comment-store.ts'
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
  const comments = useComments(thread.threadId).filter(({ path }) => path === file.path)
  /** The comment to focus. Each press has its own `key`, so that the field mounts afresh. */
  const [asked, setAsked] = useState<{ id: string; key: string }>()
  const { path, from } = file
  const anchorOf = ({ number, removed, text }: DiffLine): Anchor => ({
    ...{ path, removed },
    line: number,
    quote: quoteOf(text),
  })

  const onComment = (line: DiffLine): void => {
    const anchor = anchorOf(line)
    const known = comments.find((comment) => isAt(comment, anchor))
    const key = crypto.randomUUID()
    if (!known) changeComments(thread.threadId, (all) => [...all, { ...anchor, id: key, text: '' }])
    setAsked({ id: known?.id ?? key, key })
  }
  const belowLine = (line: DiffLine, focusLine: () => void): ReactNode => {
    const comment = comments.find((one) => one.line === line.number && isAt(one, anchorOf(line)))
    if (!comment) return null
    const isAsked = asked?.id === comment.id
    return (
      <CommentField
        key={isAsked ? asked.key : comment.id}
        comment={comment}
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
        onClick={() => act(action, thread, { type: 'hunk', path, from, hunkId })}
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
