import { useEffect, type ReactElement } from 'react'
import { Spinner } from '../ui/Status.tsx'
import styles from './Suggestions.module.css'
import type { Completion } from './use-completion.ts'

export const SUGGESTIONS_ID = 'suggestions'
export const suggestionId = (index: number): string => `suggestion-${index}`

export function Suggestions(completion: Completion): ReactElement {
  const { trigger, items, active, loading, error, setActive, accept } = completion
  const what = trigger?.kind === 'command' ? 'commands' : 'files'
  useEffect(() => {
    document.getElementById(suggestionId(active))?.scrollIntoView({ block: 'nearest' })
  }, [active])
  return (
    // The focus stays in the message box.
    <div className={styles.popup} onMouseDown={(event) => event.preventDefault()}>
      <ul id={SUGGESTIONS_ID} role="listbox" tabIndex={-1} aria-label={`Matching ${what}`}>
        {items.map((item, index) => (
          <li
            key={item.text}
            id={suggestionId(index)}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => accept(item)}
          >
            <span className="truncate">{item.label}</span>{' '}
            <span className="dim truncate">{item.detail}</span>
          </li>
        ))}
      </ul>
      {error && <p role="alert">{error}</p>}
      {loading && (
        <p role="status">
          <Spinner /> Looking for {what}…
        </p>
      )}
      {!error && !loading && items.length === 0 && <p role="status">No matching {what}</p>}
    </div>
  )
}
