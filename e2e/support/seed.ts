import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { Belay } from './belay.ts'

const ELECTRON: string = createRequire(import.meta.url)('electron')

/** Rows of a stored thread. An action also takes `output` and `children`. */
export const row = {
  user: (text: string, more = {}) => ({
    type: 'user',
    text,
    images: [],
    pinned: false,
    checkpoint: { id: 'old' },
    ...more,
  }),
  reply: (text: string, more = {}) => ({
    type: 'reply',
    text,
    streaming: false,
    pinned: false,
    ...more,
  }),
  reasoning: (text: string) => ({ type: 'reasoning', text, streaming: false, durationMs: 4000 }),
  turnEnd: (more = {}) => ({
    type: 'turn-end',
    outcome: 'done',
    durationMs: 24_000,
    costUsd: 0.08,
    effect: null,
    reverted: false,
    ...more,
  }),
  action: (
    kind: string,
    verb: string,
    object: string,
    { body = { type: 'call' }, call = '{}', result = '', ...more }: any = {},
  ) => ({
    ...{ type: 'action', tool: 'Tool', kind, verb, object, status: 'done', model: 'sonnet' },
    ...{ exitCode: null, summary: null, endedAt: null, allowedBy: 'mode', checkpoint: null },
    ...{ background: false, effect: null, reverted: false, stored: { body, call, result } },
    ...more,
  }),
  command: (command: string, output: string, more = {}): object =>
    row.action('terminal', 'Ran', command.split('\n')[0]!, {
      body: { type: 'terminal', command, cwd: '/shop' },
      exitCode: 0,
      output,
      ...more,
    }),
  edit: (path: string, hunks: string, more = {}): object => {
    const [added, removed] = [/^\+/gm, /^-/gm].map((mark) => hunks.match(mark)?.length ?? 0)
    const diff = { path, hunks, added, removed, change: 'modified', binary: false }
    return row.action('edit', 'Edited', path, {
      body: { type: 'edit', diff },
      effect: { files: 1, added, removed },
      ...more,
    })
  },
  subtask: (title: string, children: object[]): object =>
    row.action('subtask', 'Delegated a subtask', title, { children }),
}

export const times = <Value>(count: number, make: (index: number) => Value) =>
  Array.from({ length: count }, (_, index) => make(index))

/** Stores a thread too long or too odd to get from an agent, and opens the app on it. */
export async function openSeeded(belay: Belay, rows: object[]) {
  mkdirSync(belay.data, { recursive: true })
  execFileSync(ELECTRON, [join(import.meta.dirname, 'seed-writer.ts')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    input: JSON.stringify({ file: join(belay.data, 'belay.db'), folder: belay.project, rows }),
  })
  const page = await belay.launch({ folder: null })
  await expect(belay.messageBox).toBeVisible()
  return page
}
