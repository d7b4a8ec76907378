import { Command } from 'cmdk'
import { Search } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { MAX_QUERY_LENGTH } from '../../shared/search-limits.ts'
import { keysFor, worksHere } from '../shortcuts/keys.ts'
import styles from './Palette.module.css'
import type { Entry, Group } from './types.ts'

interface ChoicesProps {
  label: string
  text: string
  groups: Group[]
  isLoading: boolean
  /** What follows the rows: why there are none, say. */
  children: ReactNode
  footer: ReactNode
  onText: (text: string) => void
  onChoose: (entry: Entry) => void
  /** Backspace in an empty field. */
  onBack?: () => void
}

/** cmdk puts a value in a selector and trims it. */
const valueOf = (group: Group, { key, title }: Entry): string =>
  encodeURIComponent(`${group.key} ${key ?? title}`.toWellFormed())

function Row(props: { entry: Entry; value: string; onSelect: () => void }): ReactElement {
  const { icon: Icon, title, content, description, detail, shortcut, staysOpen } = props.entry
  return (
    <Command.Item
      value={props.value}
      className={styles.row}
      data-quiet={staysOpen}
      onSelect={props.onSelect}
    >
      <Icon aria-hidden />
      <span className={styles.words}>
        <span className="truncate">{content ?? title}</span>
        {description && <small>{description}</small>}
      </span>
      {detail && <small className={`truncate ${styles.detail}`}>{detail}</small>}
      {shortcut && worksHere(shortcut) && <kbd aria-hidden>{keysFor(shortcut)}</kbd>}
    </Command.Item>
  )
}

/** A field over groups of rows. The first row is selected until the person moves. */
export function Choices(props: ChoicesProps): ReactElement {
  const { label, text, groups, isLoading, children, footer, onText, onChoose, onBack } = props
  const values = groups.flatMap((group) => group.entries.map((entry) => valueOf(group, entry)))
  const [moved, setMoved] = useState<{ text: string; value: string; index: number } | null>(null)
  const own = moved?.text === text ? moved : null
  // A row that goes, such as "more", leaves the selection to the one that takes its place.
  const selected = own && (values.includes(own.value) ? own.value : values[own.index])
  const move = (value: string): void => {
    const index = values.indexOf(value)
    setMoved(index > 0 ? { text, value, index } : null)
  }
  return (
    <Command
      label={label}
      className={styles.choices}
      shouldFilter={false}
      vimBindings={false}
      loop
      value={selected ?? values[0] ?? ''}
      onValueChange={move}
    >
      <div className={styles.field}>
        <Search aria-hidden />
        <Command.Input
          autoFocus
          placeholder={label}
          maxLength={MAX_QUERY_LENGTH}
          value={text}
          onValueChange={onText}
          onKeyDown={({ key }) => key === 'Backspace' && !text && onBack?.()}
        />
      </div>
      <Command.List
        label="Results"
        aria-busy={isLoading}
        className={styles.list}
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map((group) => (
          <Command.Group
            key={group.key}
            value={encodeURIComponent(group.key)}
            heading={
              group.heading && (
                <>
                  <span className="truncate">{group.heading}</span>
                  {group.detail && <small>{group.detail}</small>}
                </>
              )
            }
          >
            {group.entries.map((entry) => {
              const value = valueOf(group, entry)
              return <Row key={value} {...{ entry, value }} onSelect={() => onChoose(entry)} />
            })}
          </Command.Group>
        ))}
      </Command.List>
      {children}
      <footer className={styles.footer}>{footer}</footer>
    </Command>
  )
}
