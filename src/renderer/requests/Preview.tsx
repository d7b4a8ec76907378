import {
  Fragment,
  useEffect,
  useMemo,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
} from 'react'
import type { FileDiff } from '../../shared/diff.ts'
import { tildePath } from '../../shared/format.ts'
import type { Preview as Proposal } from '../../shared/requests.ts'
import { pathCaption } from '../diff/caption.ts'
import { DiffView } from '../diff/DiffView.tsx'
import type { DiffExtras } from '../diff/extras.ts'
import { useWorkspace } from '../workspace/store.ts'
import { revealInvisible } from '../../shared/invisible.ts'
import { Literal } from './Literal.tsx'
import styles from './Preview.module.css'

/** Exactly what an action would do. */
export function Preview({ preview }: { preview: Proposal }): ReactElement {
  const home = useWorkspace((workspace) => workspace.home)
  switch (preview.type) {
    case 'diff':
      return <ProposedDiff diff={preview.diff} />
    case 'diffs':
      return (
        <div className={styles.diffs}>
          {preview.diffs.map((diff) => (
            <ProposedDiff key={diff.path} diff={diff} />
          ))}
        </div>
      )
    case 'command':
      return (
        <Verbatim>
          <span className="dim">
            <Literal text={tildePath(preview.cwd, home)} /> ${' '}
          </span>
          <Literal text={preview.command} />
        </Verbatim>
      )
    case 'fields':
      return (
        <>
          <dl className={styles.fields}>
            {preview.fields.map(({ label, value }) => (
              <Fragment key={label}>
                <dt className="dim">{label}</dt>
                <dd>
                  <Literal text={value} />
                </dd>
              </Fragment>
            ))}
          </dl>
          <Verbatim>
            <Literal text={preview.text} />
          </Verbatim>
        </>
      )
    case 'call':
      return (
        <Verbatim>
          <span className="dim">
            <Literal text={preview.tool} />{' '}
          </span>
          <Literal text={preview.input} />
        </Verbatim>
      )
  }
}

export function ProposedDiff({ diff, ...extras }: { diff: FileDiff } & DiffExtras): ReactElement {
  const shown = useMemo(() => ({ ...diff, hunks: revealInvisible(diff.hunks) }), [diff])
  return (
    <DiffView
      diff={shown}
      caption={revealInvisible(pathCaption(diff))}
      maxHeight={320}
      {...extras}
    />
  )
}

/** Says so when there is more than fits, since blank lines could hide the end of a command. */
export function Verbatim({ children }: { children: ReactNode }): ReactElement {
  const box = useRef<HTMLPreElement>(null)
  const [overflows, setOverflows] = useState(false)
  useEffect(() => {
    const element = box.current
    if (!element) return
    const observer = new ResizeObserver(() =>
      setOverflows(element.scrollHeight > element.clientHeight + 1),
    )
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return (
    <div>
      <pre ref={box} tabIndex={overflows ? 0 : undefined} className={styles.verbatim}>
        {children}
      </pre>
      {overflows && <p className={styles.more}>There is more than fits. Scroll to read it all.</p>}
    </div>
  )
}
