import { contextBridge, ipcRenderer, webUtils, type IpcRendererEvent } from 'electron'
import type { AppEvent, Bridge, Reply } from '../shared/contract/index.ts'
import { CALL_CHANNEL, EVENT_CHANNEL, FIRST_SCREEN_CHANNEL } from '../shared/ipc-channels.ts'

const call = (name: string, input: unknown): Promise<string> =>
  ipcRenderer.invoke(CALL_CHANNEL, name, input) as Promise<string>

function subscribe(listener: (event: string) => void): () => void {
  const forward = (_: IpcRendererEvent, event: string): void => listener(event)
  ipcRenderer.on(EVENT_CHANNEL, forward)
  return () => void ipcRenderer.off(EVENT_CHANNEL, forward)
}

/**
 * Runs in the page. Replies and events reach it as JSON, as they reach a browser: the context bridge
 * copies an object field by field, many times slower than text is parsed.
 */
function offerBridge(callForText: typeof call, subscribeToText: typeof subscribe): void {
  const belay: Bridge = {
    call: async (name, input) => JSON.parse(await callForText(name, input)) as Reply,
    subscribe: (listener) => subscribeToText((event) => listener(JSON.parse(event) as AppEvent)),
  }
  Object.defineProperty(globalThis, 'belay', { value: Object.freeze(belay), enumerable: true })
}

contextBridge.executeInMainWorld({ func: offerBridge, args: [call, subscribe] })
// Only a file that the person dropped or picked has a path.
contextBridge.exposeInMainWorld('pathOfFile', (file: File) => webUtils.getPathForFile(file))

/** Gets what the first draw needs while main is free: it loads the engine next, and answers nothing then. */
function prepareFirstDraw(): void {
  const saved = ipcRenderer.invoke(FIRST_SCREEN_CHANNEL) as Promise<string | null>
  contextBridge.exposeInMainWorld('savedFirstScreen', () => saved)
  // The first use of each waits for main.
  for (const storage of [localStorage, sessionStorage]) storage.key(0)
  // The first comparison reads the locale's data, which is best done while the page's script is fetched.
  const loadLocale = (): unknown => 'a'.localeCompare('B')
  document.addEventListener('readystatechange', loadLocale, { once: true })
}

// DevTools can have this run for the blank page that comes first.
if (location.protocol !== 'about:') prepareFirstDraw()
