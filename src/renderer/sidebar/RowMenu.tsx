import { Ellipsis } from 'lucide-react'
import { useRef, useState, type ReactElement, type ReactNode } from 'react'
import { IconButton } from '../ui/Button.tsx'
import { MenuAt, type MenuPlace } from '../ui/MenuAt.tsx'
import styles from './Sidebar.module.css'

interface RowMenuProps {
  label: string
  /** Which row it is, for a screen reader. */
  description: string
  items: ReactNode
  children: ReactNode
}

/** Gives a row a menu, which opens by its button and by a right click. */
export function RowMenu({ label, description, items, children }: RowMenuProps): ReactElement {
  const button = useRef<HTMLButtonElement>(null)
  const [place, setPlace] = useState<MenuPlace | null>(null)
  const [hasFocus, setHasFocus] = useState(false)
  return (
    <>
      <div
        className={styles.withMenu}
        onFocus={() => setHasFocus(true)}
        onBlur={({ currentTarget, relatedTarget }) =>
          setHasFocus(currentTarget.contains(relatedTarget))
        }
        onContextMenu={(event) => {
          event.preventDefault()
          setPlace({ x: event.clientX, y: event.clientY, opener: button.current })
        }}
      >
        {children}
        <IconButton
          ref={button}
          icon={Ellipsis}
          label={label}
          aria-description={description}
          aria-haspopup="menu"
          tabIndex={hasFocus ? 0 : -1}
          aria-expanded={place !== null}
          className={styles.menuButton}
          onClick={({ currentTarget: opener }) => {
            const { left, bottom } = opener.getBoundingClientRect()
            setPlace(place ? null : { x: left, y: bottom + 4, opener })
          }}
        />
      </div>
      {place && (
        <MenuAt label={label} place={place} onClose={() => setPlace(null)}>
          {items}
        </MenuAt>
      )}
    </>
  )
}
