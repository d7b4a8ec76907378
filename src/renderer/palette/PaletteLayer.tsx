import { lazy, Suspense, useEffect, useState, type ReactElement } from 'react'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { useLoad } from '../ui/use-load.ts'
import { closeOverlay, useOverlay } from './store.ts'

// Not `lazy`: React would hold its fallback for a third of a second.
const loadPalette = () => import('./Palette.tsx')
const loadSheet = () => import('../shortcuts/ShortcutSheet.tsx')
const FileHistory = lazy(async () => ({
  default: (await import('../review/FileHistory.tsx')).FileHistory,
}))
const CommandDialog = lazy(async () => ({
  default: (await import('./CommandDialog.tsx')).CommandDialog,
}))

function OpenPalette(): ReactElement {
  const [opener] = useState(() => document.activeElement)
  const [text, setText] = useState('')
  const { value: loaded, error } = useLoad(loadPalette)
  if (error) throw new Error(error)
  if (loaded) return <loaded.Palette opener={opener} text={text} onText={setText} />
  // What is typed while the palette's code loads must not land in the message box, nor Escape stop a turn.
  return (
    <input
      autoFocus
      aria-label="Search"
      className="visually-hidden"
      value={text}
      onChange={({ target }) => setText(target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return
        event.preventDefault()
        closeOverlay()
        if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
      }}
    />
  )
}

function OpenSheet(): ReactElement | null {
  const { value: loaded, error } = useLoad(loadSheet)
  // While its code loads, Escape is already meant for it, and must not stop a turn.
  useEffect(() => {
    if (loaded) return
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape') return
      event.preventDefault()
      closeOverlay()
    }
    document.addEventListener('keydown', onKeyDown)
    return () => document.removeEventListener('keydown', onKeyDown)
  }, [loaded])
  if (error) throw new Error(error)
  return loaded ? <loaded.ShortcutSheet onClose={closeOverlay} /> : null
}

export function PaletteLayer(): ReactElement | null {
  const overlay = useOverlay((state) => state.overlay)
  if (!overlay) return null
  return (
    <ErrorBoundary key={overlay.type} what="Search">
      <Suspense>
        {overlay.type === 'palette' ? (
          <OpenPalette />
        ) : overlay.type === 'shortcuts' ? (
          <OpenSheet />
        ) : overlay.type === 'file-history' ? (
          <FileHistory {...overlay} onClose={closeOverlay} />
        ) : (
          <CommandDialog {...overlay} />
        )}
      </Suspense>
    </ErrorBoundary>
  )
}
