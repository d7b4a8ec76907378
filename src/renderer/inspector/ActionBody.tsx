import { Check } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import type { ActionBody as Body, ActionDetail } from '../../shared/action-detail.ts'
import { diffText, rowHoldsFirstLine } from '../../shared/find.ts'
import { tildePath } from '../../shared/format.ts'
import type { ActionItem } from '../../shared/items.ts'
import { CodeLines } from '../code/CodeLines.tsx'
import { statusOf } from '../conversation/action-status.ts'
import { TodoList } from '../conversation/rows/TodoList.tsx'
import { pathCaption } from '../diff/caption.ts'
import { DiffView } from '../diff/DiffView.tsx'
import { countMatches, findable, type Seek } from '../find/matches.ts'
import { useSeek } from '../find/store.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { useThread } from '../thread/context.ts'
import { useWorkspace } from '../workspace/store.ts'
import { captionFor } from './caption.ts'
import { CommandOutput } from './CommandOutput.tsx'
import styles from './Inspector.module.css'
import { TextSection } from './TextSection.tsx'

interface BodyProps<Type extends Body['type']> {
  body: Extract<Body, { type: Type }>
  seek: Seek | null
}

/** The same match, counted in a text that has `head` put before it (1) or cut from its start (-1). */
function useShifted(seek: Seek | null, head: string, direction: 1 | -1): Seek | null {
  return useMemo(() => {
    const nth = seek ? seek.nth + direction * countMatches(head, seek.query) : -1
    return seek && nth >= 0 ? { query: seek.query, nth } : null
  }, [seek, head, direction])
}

function TerminalBody({
  body,
  seek,
  action,
}: BodyProps<'terminal'> & { action: ActionItem }): ReactElement {
  const home = useWorkspace((workspace) => workspace.home)
  const inRow = rowHoldsFirstLine(action.object, body.command) && body.command.split('\n', 1)[0]
  const inCommand = useShifted(seek, inRow || '', 1)
  const ran = !['pending', 'waiting', 'denied'].includes(action.status)
  return (
    <div
      role="group"
      aria-label="Terminal"
      className={`${styles.box} ${styles.terminal}`}
      data-tone={statusOf(action).tone}
    >
      <p className={styles.caption} title={body.cwd}>
        {tildePath(body.cwd, home)}
      </p>
      <div className={styles.command}>
        <CodeLines text={body.command} language="sh" seek={inCommand} />
      </div>
      {ran && <CommandOutput actionId={action.id} />}
    </div>
  )
}

function QuestionBody({ body: { questions, answers }, seek }: BodyProps<'question'>): ReactElement {
  return (
    <div className={`${styles.box} ${styles.questions}`} {...findable(seek)}>
      {questions.map(({ text, options }, index) => {
        const answer = answers?.[index] ?? []
        return (
          <div key={index}>
            <h3>{text}</h3>
            <ul>
              {options.map(({ label, description }, place) => (
                <li key={place}>
                  {answer.includes(label) && <Check role="img" aria-label="Chosen" />}
                  {label} <small data-find-skip>{description}</small>
                </li>
              ))}
            </ul>
            <p data-find-skip>
              {answer.length > 0 ? `Your answer: ${answer.join(', ')}` : 'Not answered.'}
            </p>
          </div>
        )
      })}
    </div>
  )
}

function CallBody({
  detail: { call, result },
  seek,
}: {
  detail: ActionDetail
  seek: Seek | null
}): ReactElement {
  const inResult = useShifted(seek, call, -1)
  return (
    <>
      <TextSection title="Call" text={call} language="json" seek={inResult ? null : seek} />
      <TextSection
        title="Result"
        text={result}
        language={/^\s*(\{|\[\s*[{"])/.test(result ?? '') ? 'json' : ''}
        seek={inResult}
      />
    </>
  )
}

function EditsBody({ body: { diffs }, seek }: BodyProps<'edits'>): ReactElement | null {
  const [first, ...others] = diffs
  const inOthers = useShifted(seek, first ? diffText(first) : '', -1)
  if (!first) return null
  return (
    <>
      <DiffView
        diff={first}
        caption={pathCaption(first)}
        maxHeight={520}
        seek={inOthers ? null : seek}
      />
      <EditsBody body={{ type: 'edits', diffs: others }} seek={inOthers} />
    </>
  )
}

function CodeBody({
  body,
  seek,
  result,
}: BodyProps<'code'> & Pick<ActionDetail, 'result'>): ReactElement {
  const inResult = useShifted(seek, body.code, -1)
  return (
    <>
      <div role="group" aria-label="Code" className={styles.box}>
        <CodeLines
          text={body.code}
          language={body.language}
          startLine={1}
          seek={inResult ? null : seek}
        />
      </div>
      <TextSection title="Result" text={result} seek={inResult} />
    </>
  )
}

export function ActionBody({ detail }: { detail: ActionDetail }): ReactElement {
  const { action, body, result } = detail
  const seek = useSeek(action.id, 'detail')
  const { folder } = useThread()
  switch (body.type) {
    case 'terminal':
      return <TerminalBody body={body} seek={seek} action={action} />
    case 'read':
      return (
        <div role="group" aria-label="What was read" className={styles.box}>
          {body.text ? (
            <CodeLines
              text={body.text}
              language={body.path}
              startLine={body.startLine}
              seek={seek}
            />
          ) : (
            <p className={styles.note}>No text was read.</p>
          )}
        </div>
      )
    case 'image':
      return <img className={styles.image} src={body.dataUrl} alt={body.path} />
    case 'edits':
      return <EditsBody body={body} seek={seek} />
    case 'edit':
      return (
        <>
          <DiffView
            diff={body.diff}
            caption={captionFor(body, action.status)}
            maxHeight={520}
            seek={seek}
          />
          {result !== null && action.status === 'done' && (
            <TextSection title="Tool result" text={result.replaceAll(`${folder}/`, '')} />
          )}
        </>
      )
    case 'code':
      return <CodeBody body={body} seek={seek} result={result} />
    case 'question':
      return <QuestionBody body={body} seek={seek} />
    case 'plan':
      return (
        <div className={`${styles.box} ${styles.plan}`} {...findable(seek)}>
          <Markdown text={body.plan} />
        </div>
      )
    case 'todos':
      return (
        <div className={styles.box}>
          <TodoList todos={body.todos} />
        </div>
      )
    case 'call':
      return <CallBody detail={detail} seek={seek} />
  }
}
