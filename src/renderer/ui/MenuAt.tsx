import { DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { createPortal } from 'react-dom'
import styles from './Menu.module.css'

export interface MenuPlace {
  x: number
  y: number
  /** The button that gets the focus back. */
  opener: HTMLElement | null
}

interface MenuAtProps {
  label: string
  place: MenuPlace
  onClose: () => void
  children: ReactNode
}

/** A menu that is open, at a point, for as long as it is rendered. Long lists pay only for the open one. */
export function MenuAt({ label, place, onClose, children }: MenuAtProps): ReactElement {
  const { x, y, opener } = place
  return createPortal(
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      <DropdownMenu.Trigger asChild>
        <span aria-hidden style={{ position: 'fixed', left: x, top: y }} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        aria-label={label}
        aria-labelledby={undefined}
        className={styles.menu}
        align="start"
        collisionPadding={8}
        // Before the item acts, so that a dialog which it opens has somewhere to return the focus.
        onClickCapture={() => opener?.focus()}
        onInteractOutside={(event) => {
          // The opener's own click closes the menu.
          if (event.target instanceof Node && opener?.contains(event.target)) event.preventDefault()
        }}
        onCloseAutoFocus={(event) => {
          event.preventDefault()
          if (document.activeElement === document.body) opener?.focus()
        }}
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>,
    document.body,
  )
}
