import { EventEmitter, on } from 'node:events'
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { Belay } from './belay.ts'
import { lookInMain } from './main-process.ts'

export const conversationOf = (page: Page) => page.getByRole('log', { name: 'Conversation' })
export const inspectorOf = (page: Page) => page.getByRole('complementary', { name: 'Inspector' })

/** A reply for `say` that the test writes piece by piece. */
export function liveText() {
  const source = new EventEmitter()
  const pieces = on(source, 'piece', { close: ['end'] })
  async function* text() {
    for await (const [piece] of pieces) yield piece as string
  }
  return {
    text: text(),
    write: (piece: string) => source.emit('piece', piece),
    end: () => source.emit('end'),
  }
}

export const clipboardOf = (belay: Belay) =>
  lookInMain(() => belay.app.evaluate(({ clipboard }) => clipboard.readText()))

/** Makes a script the editor. Gives a function that reads what it was last asked to open. */
export async function recordEditor(belay: Belay) {
  const [editor, log] = [join(belay.root, 'code'), join(belay.root, 'opened')]
  writeFileSync(editor, `#!/bin/sh\necho "$@" > '${log}'\n`)
  chmodSync(editor, 0o755)
  await belay.call('settings.update', { patch: { editorCommand: editor } })
  return () => (existsSync(log) ? readFileSync(log, 'utf8').trim() : '')
}

/** Find's current match with what follows it on its line, if nothing hides it. */
export const shownMatch = (page: Page) =>
  page.evaluate(() => {
    const [range] = [...(CSS.highlights.get('find-current') ?? [])] as Range[]
    const box = range?.getClientRects()[0]
    if (!range || !box) return null
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)
    if (!top?.contains(range.startContainer) && !range.intersectsNode(top!)) return null
    const rest = range.cloneRange()
    const line = range.endContainer.parentElement!.closest('p, div, li, pre, button')!
    rest.setEnd(line, line.childNodes.length)
    return rest.toString().slice(0, 40).split('\n')[0]
  })
