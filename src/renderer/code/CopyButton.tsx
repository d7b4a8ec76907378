import { Check, Copy } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { IconButton } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'

interface CopyButtonProps {
  /** A function, where it is costly to put together. */
  text: string | (() => string)
  label?: string
  className?: string
}

export function CopyButton({ text, label = 'Copy', className }: CopyButtonProps): ReactElement {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), 1500)
    return () => clearTimeout(timer)
  }, [copied])
  const copy = async (): Promise<void> => {
    await call('desktop.copy', { text: typeof text === 'string' ? text : text() })
    setCopied(true)
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={label}
      title={copied ? 'Copied' : label}
      className={className}
      onClick={() => attempt(copy())}
    />
  )
}
