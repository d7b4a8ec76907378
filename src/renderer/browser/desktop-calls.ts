import type { Handlers } from '../../shared/contract/define.ts'
import type { desktopCalls as declared } from '../../shared/contract/desktop.ts'
import { attempt, showToast } from '../ui/toasts.ts'
import { ask, eventListeners } from './connection.ts'
import { pickFolder } from './folder-request.ts'

const LAST_THREAD = 'last-thread'
const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:']

let onScreen: string | null = null

/** A page that is hidden shows nothing, so what happens meanwhile is unread. */
const reportView = (): Promise<void> =>
  ask('browser.viewing', { threadId: document.hidden ? null : onScreen })

document.addEventListener('visibilitychange', () => onScreen && attempt(reportView()))

function download(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  // Safari reads it only once the person has agreed.
  setTimeout(() => URL.revokeObjectURL(href), 5 * 60_000)
}

/** For plain http, which has no `navigator.clipboard`. Safari copies only a selection. */
function copyBySelecting(text: string): boolean {
  const focused = document.activeElement
  const field = Object.assign(document.createElement('textarea'), {
    value: text,
    readOnly: true,
    className: 'visually-hidden',
  })
  // A dialog pulls the focus back from anything outside it.
  const place = document.querySelector('[role=dialog]') ?? document.body
  place.append(field)
  field.select()
  const copied = document.execCommand('copy')
  field.remove()
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true })
  return copied
}

const noEditor = (): never => {
  throw new Error("A browser can't open the editor on Belay's computer.")
}

/** What each of the window's own calls means in a browser. */
export const desktopCalls: Handlers<typeof declared> = {
  async 'desktop.landing'() {
    // Each tab keeps its own place, and a new one starts where the last was.
    const threadId = sessionStorage.getItem(LAST_THREAD) ?? localStorage.getItem(LAST_THREAD) ?? ''
    return {
      threadId: (await ask('browser.hasThread', { threadId })) ? threadId : null,
      problems: [],
    }
  },
  'desktop.viewing'({ threadId }) {
    onScreen = threadId
    if (threadId)
      for (const kept of [sessionStorage, localStorage]) kept.setItem(LAST_THREAD, threadId)
    return reportView()
  },
  'desktop.pickFolder': ({ title }) => pickFolder(title),
  'desktop.saveText'({ suggestedName, text }) {
    download(suggestedName, [text])
    return suggestedName
  },
  async 'desktop.exportThread'({ threadId, format }) {
    eventListeners.forEach((tell) => tell({ name: 'desktop.exporting', payload: { threadId } }))
    const { exportId, name, cuts } = await ask('browser.export', { threadId, format })
    const parts: BlobPart[] = []
    for (let piece; (piece = await ask('browser.readExport', { exportId }));) {
      parts.push(Uint8Array.from(atob(piece), (byte) => byte.charCodeAt(0)))
    }
    download(name, parts)
    return { path: name, cuts }
  },
  'desktop.window'({ action }) {
    if (action !== 'reload') throw new Error("Use the browser's own controls for that.")
    location.reload()
  },
  'desktop.menuState': () => undefined,
  async 'desktop.copy'({ text }) {
    if (isSecureContext) await navigator.clipboard.writeText(text)
    else if (!copyBySelecting(text)) throw new Error('The browser did not let Belay copy.')
  },
  'desktop.openLink'({ url }) {
    if (!URL.canParse(url) || !LINK_PROTOCOLS.includes(new URL(url).protocol)) {
      throw new Error('Only http, https and mailto links can be opened.')
    }
    // Otherwise the browser would block it, and with `noopener` say nothing of that.
    if (navigator.userActivation?.isActive === false) {
      const open = { label: 'Open', run: () => void window.open(url, '_blank', 'noopener') }
      return showToast(url, { actions: [open] })
    }
    window.open(url, '_blank', 'noopener')
  },
  // None can be opened from here, so no path becomes a link or gets a button.
  'desktop.existingFiles': () => [],
  'desktop.openInEditor': noEditor,
  'desktop.openInstructionFile': noEditor,
}
