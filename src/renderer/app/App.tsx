import { lazy, Suspense, type ReactElement } from 'react'
import { HistoryLayer } from '../history/HistoryLayer.tsx'
import { ImportLayer } from '../imports/ImportLayer.tsx'
import { InstructionDialog } from '../instructions/InstructionDialog.tsx'
import { OutsideLayer } from '../outside/OutsideLayer.tsx'
import { PaletteLayer } from '../palette/PaletteLayer.tsx'
import { ParallelLayer } from '../parallel/ParallelLayer.tsx'
import { useSidebar } from '../shortcuts/panes.ts'
import { SidebarRail } from '../shortcuts/SidebarRail.tsx'
import { Sidebar } from '../sidebar/Sidebar.tsx'
import { inBrowser, useDevice } from '../ui/device.ts'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { Split } from '../ui/Split.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { Announcer } from './Announcer.tsx'
import styles from './App.module.css'
import { useAppCommands } from './commands.ts'
import { CurrentView } from './CurrentView.tsx'
import { hasStarted, start } from './start.ts'
import { Toaster } from './Toaster.tsx'

const BrowserLayer = lazy(async () => ({
  default: (await import('../browser/BrowserLayer.tsx')).BrowserLayer,
}))
const Drawer = lazy(async () => ({ default: (await import('../browser/Drawer.tsx')).Drawer }))

export function App(): ReactElement {
  if (!inBrowser) return <Window />
  return (
    <ErrorBoundary what="The page">
      <Suspense>
        <BrowserLayer>
          <Window />
        </BrowserLayer>
      </Suspense>
    </ErrorBoundary>
  )
}

function Window(): ReactElement {
  const { value: ready = hasStarted(), error, reload } = useLoad(start)
  return (
    <div className={styles.app}>
      <ErrorBoundary what="The window">
        {error && <Failed title="Belay could not start" message={error} onRetry={reload} />}
        {!error && (ready ? <Workspace /> : <Loading />)}
      </ErrorBoundary>
      <Toaster />
      <Announcer />
    </div>
  )
}

function Workspace(): ReactElement {
  useAppCommands()
  const phone = useDevice((device) => device.phone)
  const hasSidebar = useSidebar(({ open }) => open) || phone
  const Frame = phone ? Drawer : Split
  const usual = (): number => (window.innerWidth < 1100 ? 208 : 248)
  const widths = { usual, min: 190, max: 420, rest: 640 }
  return (
    <>
      {!hasSidebar && <SidebarRail />}
      <Frame name="sidebar" side="left" widths={widths} pane={hasSidebar ? <Sidebar /> : null}>
        <CurrentView />
      </Frame>
      <HistoryLayer />
      <InstructionDialog />
      <ParallelLayer />
      <ImportLayer />
      <OutsideLayer />
      <PaletteLayer />
    </>
  )
}
