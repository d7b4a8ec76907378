import { FolderPlus, ImagePlus, Plus, TriangleAlert } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { isTouch } from '../ui/device.ts'
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../ui/Menu.tsx'
import { attempt } from '../ui/toasts.ts'
import styles from './Composer.module.css'
import { returnToMessageBox } from './focus.ts'
import { IMAGE_TYPES } from './images.ts'
import { MODE_ORDER, MODES, PLAN, withLimit } from './modes.ts'
import { useAgent } from './use-agent.ts'
import type { Chooser } from './use-choices.ts'

function ModeItems({ choices, choose }: Chooser): ReactElement {
  const limits = useAgent()?.traits.modeLimits ?? {}
  return (
    <>
      <MenuLabel>Approval mode{!isTouch() && ' (Shift+Tab)'}</MenuLabel>
      {MODE_ORDER.map((mode) => (
        <MenuItem
          key={mode}
          {...withLimit(MODES[mode], limits[mode])}
          checked={choices.mode === mode}
          onSelect={() => choose({ mode })}
        />
      ))}
      <MenuSeparator />
      <MenuItem
        {...withLimit(PLAN, limits.plan)}
        toggle
        checked={choices.planning}
        onSelect={() => choose({ planning: !choices.planning })}
      />
    </>
  )
}

interface PlusMenuProps {
  chooser: Chooser
  onImages: (files: File[]) => void
}

export function PlusMenu({ chooser, onImages }: PlusMenuProps): ReactElement {
  const picker = useRef<HTMLInputElement>(null)
  const addFolder = async (): Promise<void> => {
    const folder = await call('desktop.pickFolder', { title: 'Add a folder to this thread' })
    if (folder === null) return
    chooser.choose({ extraFolders: [...new Set([...chooser.choices.extraFolders, folder])] })
  }
  return (
    <>
      <Menu
        side="top"
        style={{ maxWidth: 440 }}
        trigger={<IconButton icon={Plus} label="Add or change mode" />}
        onCloseAutoFocus={returnToMessageBox}
      >
        <MenuItem icon={ImagePlus} label="Add an image" onSelect={() => picker.current?.click()} />
        <MenuItem icon={FolderPlus} label="Add a folder" onSelect={() => attempt(addFolder())} />
        <MenuSeparator />
        <ModeItems {...chooser} />
      </Menu>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        accept={IMAGE_TYPES.join()}
        onChange={({ target }) => {
          onImages([...(target.files ?? [])])
          target.value = ''
        }}
      />
    </>
  )
}

/** Always shows the present mode. */
export function ModeMenu({ chooser }: { chooser: Chooser }): ReactElement {
  const { mode, planning } = chooser.choices
  const limit = useAgent()?.traits.modeLimits[planning ? 'plan' : mode]
  const label = planning ? `Plan · ${MODES[mode].label}` : MODES[mode].label
  const trigger = (
    <Button
      variant="quiet"
      icon={planning ? PLAN.icon : MODES[mode].icon}
      aria-label={`Mode: ${label}`}
      title={limit}
      data-mode={planning ? 'plan' : mode}
      className={styles.mode}
    >
      <span aria-live="polite">{label}</span>
      {limit && <TriangleAlert aria-hidden />}
    </Button>
  )
  return (
    <Menu
      side="top"
      style={{ maxWidth: 440 }}
      trigger={trigger}
      onCloseAutoFocus={returnToMessageBox}
    >
      <ModeItems {...chooser} />
    </Menu>
  )
}
