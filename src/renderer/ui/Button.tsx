import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import styles from './Button.module.css'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger'
  icon?: LucideIcon
  /** A shortcut to print after the label. It stays out of the accessible name. */
  hint?: string
}

export function Button({
  variant = 'secondary',
  icon: Icon,
  hint,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={`${styles.button} ${styles[variant]} ${className}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
      {hint && (
        <span aria-hidden className={styles.hint}>
          {hint}
        </span>
      )}
    </button>
  )
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon
  label: string
}

export function IconButton({
  icon: Icon,
  label,
  className = '',
  ...rest
}: IconButtonProps): ReactElement {
  const classes = `${styles.button} ${styles.quiet} ${styles.icon} ${className}`
  return (
    <button type="button" aria-label={label} title={label} className={classes} {...rest}>
      <Icon aria-hidden />
    </button>
  )
}
