import { FitAddon } from '@xterm/addon-fit'
import { Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { call } from '../bridge.ts'
import { isKeyFor, leavesTerminal } from '../shortcuts/keys.ts'
import { attempt } from '../ui/toasts.ts'
import { connect } from './connect.ts'
import { currentTheme } from './theme.ts'

const FONT_SIZE = 12

/** Keys belong to the program, except for the ways out, copy, paste, and Cmd shortcuts. */
function routeKeys(screen: Terminal, element: HTMLElement, signal: AbortSignal): void {
  screen.attachCustomKeyEventHandler((event) => {
    if (!isKeyFor('terminal-copy', event))
      return !leavesTerminal(event) && !isKeyFor('terminal-paste', event)
    event.preventDefault()
    if (event.type === 'keydown' && screen.hasSelection()) {
      attempt(call('desktop.copy', { text: screen.getSelection() }))
    }
    return false
  })
  const keepFromBelay = (event: KeyboardEvent): void => {
    if (!leavesTerminal(event) && !event.metaKey) event.stopPropagation()
  }
  element.addEventListener('keydown', keepFromBelay, { signal })
}

interface ScreenOptions {
  element: HTMLElement
  terminalId: string
  onReady: (screen: Terminal) => void
  signal: AbortSignal
}

/** Draws a terminal in the element, until the signal aborts. */
export async function openScreen(options: ScreenOptions): Promise<void> {
  const { element, terminalId, onReady, signal } = options
  const { fontFamily } = getComputedStyle(element)
  // Cells are measured once, so the font must be there first.
  await document.fonts.load(`${FONT_SIZE}px ${fontFamily}`)
  if (signal.aborted) return

  const screen = new Terminal({
    fontFamily,
    fontSize: FONT_SIZE,
    lineHeight: 1.15,
    scrollback: 5000,
    theme: currentTheme(),
    // Programs choose their colours for one background or the other.
    minimumContrastRatio: 4.5,
    linkHandler: {
      activate: ({ ctrlKey, metaKey }, url) => {
        if (ctrlKey || metaKey) attempt(call('desktop.openLink', { url }))
      },
    },
  })
  const fit = new FitAddon()
  screen.loadAddon(fit)
  screen.open(element)
  routeKeys(screen, element, signal)
  const retheme = (): void => void (screen.options.theme = currentTheme())
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', retheme, { signal })
  const sizes = new ResizeObserver(() => fit.fit())
  signal.addEventListener('abort', () => {
    sizes.disconnect()
    screen.dispose()
  })

  const onCaughtUp = (): void => {
    if (signal.aborted) return
    screen.onResize((size) => attempt(call('terminal.resize', { terminalId, ...size })))
    fit.fit()
    sizes.observe(element)
    onReady(screen)
  }
  await connect({ terminalId, screen, onCaughtUp, signal })
}
