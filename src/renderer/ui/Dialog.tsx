import { Dialog as Primitive } from 'radix-ui'
import { useState, type ReactElement, type ReactNode } from 'react'
import styles from './Dialog.module.css'

interface DialogProps {
  title: string
  description?: ReactNode
  width?: number
  /** Buttons, the confirming one last. */
  footer?: ReactNode
  onClose: () => void
  children?: ReactNode
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactElement {
  const { title, description, width = 440, footer, onClose, children } = props
  const [opener] = useState(() => document.activeElement)
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className={styles.overlay} />
        <Primitive.Content
          className={styles.dialog}
          style={{ width }}
          onCloseAutoFocus={() => {
            const lost = document.activeElement === document.body
            if (lost && opener instanceof HTMLElement) opener.focus({ preventScroll: true })
          }}
          {...(description ? {} : { 'aria-describedby': undefined })}
        >
          <header>
            <Primitive.Title className={styles.title}>{title}</Primitive.Title>
            {description && (
              <Primitive.Description className={styles.description}>
                {description}
              </Primitive.Description>
            )}
          </header>
          {children}
          {footer && <footer className={styles.footer}>{footer}</footer>}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
