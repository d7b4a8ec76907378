import { useEffect, useEffectEvent, useState, type ReactElement, type ReactNode } from 'react'
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels'
import styles from './Split.module.css'
import { createKept } from './storage.ts'

const useWidths = createKept<Record<string, number>>('pane-widths', {})

interface SplitProps {
  /** Names the divider, and the width that is remembered. */
  name: string
  side: 'left' | 'right'
  /** Null hides the pane. */
  pane: ReactNode
  /** In pixels. `usual` holds until the person picks a width, and `rest` is the least that the other side needs. */
  widths: { usual: () => number; min: number; max: number; rest: number }
  children: ReactNode
}

/** A side pane that keeps the width it is given, beside content that takes the rest. */
export function Split({ name, side, pane, widths, children }: SplitProps): ReactElement {
  const panel = usePanelRef()
  const divider = <Separator aria-label={`Resize the ${name}`} className={styles.divider} />
  const sidePanel = (
    <SidePanel name={name} widths={widths} panelRef={panel}>
      {pane}
    </SidePanel>
  )
  return (
    <Group
      onLayoutChanged={(_, { isUserInteraction }) => {
        if (!isUserInteraction) return
        // The new width can be measured only once it is drawn.
        requestAnimationFrame(() => {
          if (panel.current) useWidths.setState({ [name]: panel.current.getSize().inPixels })
        })
      }}
    >
      {pane && side === 'left' && sidePanel}
      {pane && side === 'left' && divider}
      <Panel id={`beside-${name}`} minSize={widths.rest} className={styles.pane}>
        {children}
      </Panel>
      {pane && side === 'right' && divider}
      {pane && side === 'right' && sidePanel}
    </Group>
  )
}

interface SidePanelProps extends Pick<SplitProps, 'name' | 'widths' | 'children'> {
  panelRef: ReturnType<typeof usePanelRef>
}

function SidePanel({ name, widths, panelRef, children }: SidePanelProps): ReactElement {
  const wanted = (): number => useWidths.getState()[name] ?? widths.usual()
  const [width] = useState(wanted)
  const fit = useEffectEvent(() => panelRef.current?.resize(wanted()))
  useEffect(() => {
    let frame = 0
    // The group learns its new size at the end of the first frame.
    const follow = (): void => {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(() => (frame = requestAnimationFrame(() => fit())))
    }
    window.addEventListener('resize', follow)
    return () => {
      window.removeEventListener('resize', follow)
      cancelAnimationFrame(frame)
    }
  }, [])
  return (
    <Panel
      id={name}
      panelRef={panelRef}
      defaultSize={width}
      minSize={widths.min}
      maxSize={widths.max}
      groupResizeBehavior="preserve-pixel-size"
      className={styles.pane}
    >
      {children}
    </Panel>
  )
}
