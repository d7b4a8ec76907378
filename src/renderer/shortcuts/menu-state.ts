import type { Input } from '../../shared/contract/index.ts'
import { call } from '../bridge.ts'
import { inBrowser } from '../ui/device.ts'
import { isTextField } from '../ui/fields.ts'
import { attempt } from '../ui/toasts.ts'
import { availableCommands, watchCommands } from './registry.ts'
import { isTyping } from './typing.ts'

/** Sooner than a menu can be opened, and out of the way of the key or frame that caused it. */
const DELAY_MS = 100

function menuState(): Input<'desktop.menuState'> {
  const focused = document.activeElement
  return {
    commands: availableCommands(),
    typing: isTyping(focused),
    selected: isTextField(focused)
      ? // The terminal keeps its selection to itself.
        focused.selectionStart !== focused.selectionEnd || focused.closest('.xterm') !== null
      : getSelection()?.type === 'Range',
  }
}

/** Keeps the native menu told of what applies. Returns a function that stops. */
export function informMenu(): (() => void) | undefined {
  if (inBrowser) return undefined
  let timer: number | undefined
  let told = ''
  const tell = (): void => {
    timer = undefined
    const state = menuState()
    if (JSON.stringify(state) === told) return
    told = JSON.stringify(state)
    attempt(call('desktop.menuState', state))
  }
  const tellSoon = (): void => void (timer ??= window.setTimeout(tell, DELAY_MS))
  const listening = new AbortController()
  for (const type of ['focusin', 'focusout', 'selectionchange', 'input']) {
    document.addEventListener(type, tellSoon, { signal: listening.signal })
  }
  // Dialogs are drawn as children of the body.
  const dialogs = new MutationObserver(tellSoon)
  dialogs.observe(document.body, { childList: true })
  const unwatch = watchCommands(tellSoon)
  tellSoon()
  return () => {
    clearTimeout(timer)
    listening.abort()
    dialogs.disconnect()
    unwatch()
  }
}
