import { Dialog as Primitive } from 'radix-ui'
import { useState, type ReactElement, type ReactNode } from 'react'
import styles from './Dialog.module.css'
import { returnFocus } from './focus.ts'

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
          onCloseAutoFocus={() => returnFocus(opener)}
          {...(description ? {} : { 'aria-describedby': undefined })}
        >
          <div>
            <Primitive.Title className={styles.title}>{title}</Primitive.Title>
            {description && (
              <Primitive.Description className={styles.description}>
                {description}
              </Primitive.Description>
            )}
          </div>
          {children}
          {footer && <div className={styles.footer}>{footer}</div>}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
