import { lazy, Suspense, useEffect, type ReactElement } from 'react'
import { followConfirmations, useConfirmations } from './confirmations.ts'

const ConfirmationDialog = lazy(async () => ({
  default: (await import('./ConfirmationDialog.tsx')).ConfirmationDialog,
}))

export function OutsideLayer(): ReactElement {
  const open = useConfirmations((state) => state.open)
  useEffect(() => followConfirmations(), [])
  return <Suspense>{open && <ConfirmationDialog key={open.id} confirmation={open} />}</Suspense>
}
