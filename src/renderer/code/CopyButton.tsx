import { Check, Copy } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { IconButton } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'

interface CopyButtonProps {
  text: string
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
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={label}
      title={copied ? 'Copied' : label}
      className={className}
      onClick={() => attempt(call('desktop.copy', { text }).then(() => setCopied(true)))}
    />
  )
}
