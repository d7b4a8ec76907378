import { Check, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import styles from './Menu.module.css'

interface MenuProps extends DropdownMenu.DropdownMenuContentProps {
  /** A button, which opens the menu. */
  trigger: ReactElement
  onOpenChange?: (open: boolean) => void
}

export function Menu({ trigger, onOpenChange, ...content }: MenuProps): ReactElement {
  return (
    <DropdownMenu.Root modal={false} onOpenChange={onOpenChange}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={styles.menu}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          {...content}
        />
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface MenuItemProps {
  label: string
  description?: string
  icon?: LucideIcon
  /** Makes it one of several choices, or with `toggle` a switch. */
  checked?: boolean
  toggle?: boolean
  danger?: boolean
  onSelect: (event: Event) => void
}

export function MenuItem(props: MenuItemProps): ReactElement {
  const { label, description, icon: Icon, checked, toggle, danger, onSelect } = props
  const choice = checked !== undefined && {
    role: toggle ? 'menuitemcheckbox' : 'menuitemradio',
    'aria-checked': checked,
  }
  return (
    <DropdownMenu.Item
      className={styles.item}
      data-danger={danger}
      aria-label={label}
      aria-description={description}
      onSelect={onSelect}
      {...choice}
    >
      {Icon && <Icon aria-hidden />}
      <span className={styles.text}>
        {label}
        {description && <small>{description}</small>}
      </span>
      {checked && <Check aria-hidden className={styles.check} />}
    </DropdownMenu.Item>
  )
}

export function MenuLabel({ children }: { children: ReactNode }): ReactElement {
  return <DropdownMenu.Label className={styles.label}>{children}</DropdownMenu.Label>
}

export function MenuSeparator(): ReactElement {
  return <DropdownMenu.Separator className={styles.separator} />
}
