import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import { COMMANDS, namesIn, type CommandName } from '../../shared/shortcuts.ts'
import { isKeyFor, worksHere } from './keys.ts'

interface Handler {
  name: CommandName
  applies: (focused: Element | null) => boolean
  run: (focused: Element | null) => void
}

const handlers = new Set<Handler>()
const watchers = new Set<() => void>()

const changed = (): void => watchers.forEach((watcher) => watcher())

const isDialogOpen = (): boolean => document.querySelector('[role=dialog]') !== null

const handlerFor = (name: CommandName): Handler | undefined =>
  [...handlers].find((handler) => handler.name === name && handler.applies(document.activeElement))

/** Whether it has something to do, were no dialog in the way. */
export const commandApplies = (name: CommandName): boolean => handlerFor(name) !== undefined

export const availableCommands = (): CommandName[] =>
  isDialogOpen() ? [] : namesIn(COMMANDS).filter(commandApplies)

/** For a button, or the palette. */
export function runCommand(name: CommandName): void {
  handlerFor(name)?.run(document.activeElement)
}

/** The menu can be a moment behind the page, so it is held to the same rule as the key. */
export function runFromMenu(name: CommandName): void {
  if (!isDialogOpen()) runCommand(name)
}

/** Tells when a component may have changed which commands apply. */
export function watchCommands(watcher: () => void): () => void {
  watchers.add(watcher)
  return () => void watchers.delete(watcher)
}

/**
 * Gives a command its meaning while the component is mounted, for its keys and its menu item alike.
 * Where it does not apply, the item is disabled and the keys keep their usual meaning.
 */
export function useCommand(
  name: CommandName,
  run: Handler['run'],
  applies: boolean | Handler['applies'] = true,
): void {
  const onRun = useEffectEvent(run)
  // Not an effect event: the palette asks while it renders, and React throws for one that is called then.
  const latest = useRef(applies)
  useLayoutEffect(() => void (latest.current = applies))
  useEffect(() => {
    const handler: Handler = {
      name,
      run: (at) => onRun(at),
      applies: (at) => (typeof latest.current === 'function' ? latest.current(at) : latest.current),
    }
    handlers.add(handler)
    return () => {
      handlers.delete(handler)
      changed()
    }
  }, [name])
  useEffect(changed, [name, applies])
}

// While an input method composes, its Enter and Escape are its own. Stopping them here, ahead of
// every other listener, covers all fields, dialogs and menus at once.
window.addEventListener(
  'keydown',
  (event) => {
    if (event.isComposing || event.key === 'Process') event.stopImmediatePropagation()
  },
  { capture: true },
)

// Commands yield to dialogs, and to any handler that called `preventDefault`.
window.addEventListener('keydown', (event) => {
  // A browser's autofill sends one with no key.
  if (event.defaultPrevented || !event.key) return
  const name = namesIn(COMMANDS).find((each) => isKeyFor(each, event) && worksHere(each))
  const handler = name && !isDialogOpen() && handlerFor(name)
  if (!handler) return
  event.preventDefault()
  if (!event.repeat || COMMANDS[name].repeats) handler.run(document.activeElement)
})
