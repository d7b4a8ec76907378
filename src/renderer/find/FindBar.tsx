import { ChevronDown, ChevronUp, Search, X } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement, type RefObject } from 'react'
import { formatCount } from '../../shared/format.ts'
import { isKeyFor } from '../shortcuts/keys.ts'
import { useCommand } from '../shortcuts/registry.ts'
import { useThread } from '../thread/context.ts'
import { IconButton } from '../ui/Button.tsx'
import styles from './FindBar.module.css'
import { paintMatches } from './highlights.ts'
import { closeFind, openFind, useFind } from './store.ts'
import { usePreparation, useSearch } from './use-search.ts'

/** Focuses the field each time find is asked for. Gives a function that closes and hands focus back. */
function useFocusLoan(field: RefObject<HTMLInputElement | null>): () => void {
  const openings = useFind((find) => find.openings)
  const [lender] = useState(() => document.activeElement)
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [field, openings])
  return () => {
    const hasFocus = field.current?.parentElement?.contains(document.activeElement)
    if (hasFocus && lender instanceof HTMLElement) lender.focus({ preventScroll: true })
    closeFind()
  }
}

/** Listens on the document, and so ahead of the window's Escape, which would stop the turn. */
function useEscape(close: () => void): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || event.defaultPrevented) return
      event.preventDefault()
      close()
    }
    document.addEventListener('keydown', onKeyDown)
    return () => document.removeEventListener('keydown', onKeyDown)
  }, [close])
}

function OpenBar(): ReactElement {
  const { threadId } = useThread()
  const { query, current } = useFind()
  const { tally, error, step } = useSearch(threadId, query)
  const field = useRef<HTMLInputElement>(null)
  const close = useFocusLoan(field)
  useEscape(close)

  useEffect(() => (query ? paintMatches(query, current) : undefined), [query, current])

  const total = tally?.total ?? 0
  const count =
    total > 0 ? `${formatCount((tally?.index ?? 0) + 1)} of ${formatCount(total)}` : 'No matches'
  return (
    <div role="search" aria-label="Find" className={styles.bar}>
      <Search aria-hidden />
      <input
        ref={field}
        aria-label="Find in this thread"
        placeholder="Find in this thread"
        maxLength={1000}
        spellCheck={false}
        value={query}
        onChange={(event) => useFind.setState({ query: event.target.value, current: null })}
        onKeyDown={(event) => {
          const isBack = isKeyFor('previous-match', event.nativeEvent)
          if (!isBack && !isKeyFor('next-match', event.nativeEvent)) return
          event.preventDefault()
          if (total > 0) step(isBack ? -1 : 1)
        }}
      />
      <span role="status" className="truncate" data-failed={Boolean(error)} title={error}>
        {error ?? (query && (tally ? count : 'Searching…'))}
      </span>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        disabled={!total}
        onClick={() => step(-1)}
      />
      <IconButton icon={ChevronDown} label="Next match" disabled={!total} onClick={() => step(1)} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </div>
  )
}

export function FindBar({ items }: { items: number }): ReactElement | null {
  usePreparation(useThread().threadId, items)
  const open = useFind((find) => find.open)
  useCommand('find', openFind)
  // Matches belong to one thread.
  useEffect(() => closeFind, [])
  return open ? <OpenBar /> : null
}
