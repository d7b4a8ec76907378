import { SearchX } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { useState, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { formatCount } from '../../shared/format.ts'
import { INDEXED } from '../../shared/search-limits.ts'
import { isKeyFor } from '../shortcuts/keys.ts'
import dialogStyles from '../ui/Dialog.module.css'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { Choices } from './Choices.tsx'
import { Indexing } from './Indexing.tsx'
import { matching } from './matching.ts'
import styles from './Palette.module.css'
import { closeOverlay } from './store.ts'
import type { Entry, Page } from './types.ts'
import { useGroups } from './use-groups.ts'

const KEYS = <kbd>↑↓ to move · ↵ to open · Esc to close</kbd>
const EACH_END = formatCount(INDEXED.action / 2)

interface Typed {
  text: string
  onText: (text: string) => void
}

type Choose = (entry: Entry) => void

function Everything({ onChoose, text, onText }: { onChoose: Choose } & Typed): ReactElement {
  const query = text.trim()
  const { groups, search } = useGroups(query)
  const { results, error, isLoading, retry } = search
  const indexing = results?.indexing ?? null
  const isEmpty = groups.length === 0 && !error
  const isPending = isLoading || indexing !== null
  const limit = `Long outputs are searched in their first and last ${EACH_END} characters.`
  const hint = query ? <span>{limit}</span> : KEYS
  const footer = indexing === null ? hint : <Indexing done={indexing} />
  return (
    <Choices
      label="Search threads, files and commands"
      {...{ text, groups, isLoading, footer, onChoose, onText }}
    >
      {error && (
        <Failed title="The threads could not be searched" message={error} onRetry={retry} />
      )}
      {isEmpty && isPending && <Loading label="Searching…" />}
      {isEmpty && !isPending && (
        <Empty icon={SearchX} title="No matches">
          Find in a thread also reads the middle of very long texts.
        </Empty>
      )}
    </Choices>
  )
}

function OnePage(props: { page: Page; onChoose: Choose; onBack: () => void }): ReactElement {
  const { page, onChoose, onBack } = props
  const [text, setText] = useState('')
  const { value, error, reload } = useLoad(page.load)
  const entries = matching(value ?? [], text)
  const isLoading = !value && !error
  return (
    <Choices
      label={page.title}
      groups={entries.length > 0 ? [{ key: 'page', heading: '', entries }] : []}
      footer={<kbd>↵ to choose · Backspace to go back</kbd>}
      onText={setText}
      {...{ text, isLoading, onChoose, onBack }}
    >
      {error && <Failed title="The choices did not load" message={error} onRetry={reload} />}
      {isLoading && <Loading />}
      {value && entries.length === 0 && <Empty icon={SearchX} title="No matches" />}
    </Choices>
  )
}

export function Palette({ opener, ...typed }: Typed & { opener: Element | null }): ReactElement {
  const [page, setPage] = useState<Page | null>(null)
  // Focus goes back first, so that a command which moves it has the last word.
  const close = (): void => {
    flushSync(closeOverlay)
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
  }
  const choose: Choose = ({ run, staysOpen }) => {
    if (typeof run !== 'function') return setPage(run)
    if (!staysOpen) close()
    run()
  }
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className={dialogStyles.overlay} />
        <Dialog.Content
          className={styles.palette}
          aria-describedby={undefined}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onKeyDown={(event) => {
            if (!isKeyFor('search', event.nativeEvent)) return
            event.preventDefault()
            close()
          }}
        >
          <Dialog.Title className="visually-hidden">Search</Dialog.Title>
          {page ? (
            <OnePage page={page} onChoose={choose} onBack={() => setPage(null)} />
          ) : (
            <Everything onChoose={choose} {...typed} />
          )}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
