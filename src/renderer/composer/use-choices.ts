import { useRef, useState } from 'react'
import type { Choices } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { useThread, useThreadState } from '../thread/context.ts'
import { attempt } from '../ui/toasts.ts'
import { nextStance } from './modes.ts'

/** How long the cycle must rest on a looser mode before a working agent is given it. */
const SETTLE_MS = 1000

export interface Chooser {
  /** With the latest choice already in it. */
  choices: Choices
  choose: (patch: Partial<Choices>) => void
  cycle: () => void
}

export function useChoices(): Chooser {
  const { threadId, state } = useThread()
  const stored = useThreadState((thread) => thread.choices)
  const [pending, setPending] = useState<Partial<Choices> | null>(null)
  const settling = useRef<number>(undefined)
  const choices = { ...stored, ...pending }

  const apply = async (patch: Partial<Choices>): Promise<void> => {
    try {
      await call('threads.choose', { threadId, patch })
    } finally {
      setPending((latest) => (latest === patch ? null : latest))
    }
  }
  const choose = (change: Partial<Choices>, delayMs = 0): void => {
    const patch = { ...pending, ...change }
    setPending(patch)
    clearTimeout(settling.current)
    if (delayMs === 0) attempt(apply(patch))
    else settling.current = window.setTimeout(() => attempt(apply(patch)), delayMs)
  }
  const cycle = (): void => {
    const next = nextStance(choices)
    const { turn, background } = state.getState()
    // Passing through Full on the way to Plan must not let anything run.
    const loosens = !next.planning && next.mode !== 'ask'
    choose(next, loosens && (turn || background.length > 0) ? SETTLE_MS : 0)
  }
  return { choices, choose, cycle }
}
