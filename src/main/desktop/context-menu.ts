import { clipboard, Menu, type BrowserWindow, type ContextMenuParams } from 'electron'
import type { MenuItemConstructorOptions as Item } from 'electron'

function itemsFor({ isEditable, editFlags, selectionText, linkURL }: ContextMenuParams): Item[] {
  if (isEditable) {
    return [
      { role: 'undo', enabled: editFlags.canUndo },
      { role: 'redo', enabled: editFlags.canRedo },
      { type: 'separator' },
      { role: 'cut', enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste },
      { type: 'separator' },
      { role: 'selectAll', enabled: editFlags.canSelectAll },
    ]
  }
  const copyLink: Item = { label: 'Copy Link', click: () => void clipboard.writeText(linkURL) }
  return [
    ...(selectionText ? [{ role: 'copy' as const }] : []),
    ...(/^(https?|mailto):/.test(linkURL) ? [copyLink] : []),
  ]
}

/** The right-click menu for text. Where the page has a menu of its own, this is not asked for. */
export function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, click) => {
    const items = itemsFor(click)
    if (items.length === 0) return
    // From the keyboard it belongs at the caret, and not at the pointer.
    const place = click.menuSourceType === 'keyboard' ? { x: click.x, y: click.y } : {}
    Menu.buildFromTemplate(items).popup({ window, frame: click.frame ?? undefined, ...place })
  })
}
