import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { databaseFileOf } from '../src/main/engine/data-folder.ts'
import { git } from '../src/main/testing/repository.ts'
import { listSome } from '../src/shared/history.ts'
import type { Item, ItemOf } from '../src/shared/items.ts'
import { Refused } from './app.ts'
import type { Person } from './person.ts'
import type { Process } from './processes.ts'
import { readDatabase, readRecord } from './record.ts'
import { confirmRestore, filesIn, filesOf, pathsThatDiffer, previewRestore } from './restoring.ts'
import type { Project, Stage } from './stage.ts'

// Each check gives a sentence for every fault that it finds.

/** What a kill or a restore rightly leaves in a thread. */
const EXPECTED_NOTICES = /^(Belay closed during this turn|(Claude Code|Codex) crashed|Restored .*)$/
/** Right only until the agent has finished a turn. */
const UNSAVED_SESSION = /saved session is gone$|^Started fresh/
const EXPECTED_GAPS = /^(Belay closed before|The turn was stopped before|The work was cancelled)/
const EXPECTED_ALERTS =
  /^The window stopped \(\w+\) and was reloaded\.|^Belay closed during a restore in [\w ]+\. It (is now finished: [^.]*\.|was rolled back, so the files are as they were before it\.)$/
const LEFTOVER_WAIT_MS = 30_000

export async function itemsOf({ app }: Stage, { seat }: Person): Promise<Item[]> {
  const items: Item[] = []
  for (;;) {
    const from = items.length
    const page = await app.call('items.page', { threadId: seat.threadId, from, limit: 500 })
    if (page.items.length === 0) return items
    items.push(...page.items)
  }
}

/** An accepted message is there once. One whose call a kill cut off is there once or not at all. */
export function checkMessages({ sends, seat }: Person, items: Item[]): string[] {
  const texts = items.flatMap((item) => (item.type === 'user' ? item.text : []))
  return [...new Set([...sends.map(({ text }) => text), ...texts])].flatMap((text) => {
    const sent = sends.filter((send) => send.text === text)
    const accepted = sent.filter(({ isAccepted }) => isAccepted).length
    const stored = texts.filter((other) => other === text).length
    if (stored >= accepted && stored <= sent.length) return []
    return `"${text}" in ${seat.title}: ${sent.length} sent, ${accepted} accepted, ${stored} stored.`
  })
}

/** Every command in the scripts writes. */
const hasWritten = (item: Item): boolean =>
  item.type === 'action' && item.status === 'done' && ['edit', 'terminal'].includes(item.kind)

/** Nothing failed but what was killed, and nothing ran without its checkpoint. */
export function checkRows({ seat }: Person, items: Item[]): string[] {
  const firstDone = items.find((item) => item.type === 'turn-end' && item.outcome === 'done')
  const isExpected = ({ title, position }: ItemOf<'notice'>): boolean =>
    EXPECTED_NOTICES.test(title) ||
    (UNSAVED_SESSION.test(title) && position < (firstDone?.position ?? Infinity))
  return items.flatMap((item) => {
    if (item.type === 'notice' && !isExpected(item)) {
      return `${seat.title} says: ${item.title}. ${item.detail ?? ''}`
    }
    const mark = 'checkpoint' in item ? item.checkpoint : null
    if (mark && 'id' in mark) return []
    if (!hasWritten(item) && (!mark || EXPECTED_GAPS.test(mark.error))) return []
    return `Row ${item.position} of ${seat.title} has no checkpoint: ${mark?.error ?? 'none was begun'}`
  })
}

export async function checkTakesMessage(stage: Stage, person: Person): Promise<string[]> {
  const { app, patience } = stage
  const { threadId, title } = person.seat
  const { lastWords } = await person.send()
  await person.look()
  await patience.until(`${title} to answer a new message`, () => person.isIdle)
  const items = await itemsOf(stage, person)
  const since = items.slice(items.findLastIndex(({ type }) => type === 'user'))
  // An agent may start a turn of its own when it hears that its background work has ended.
  const status = await patience.poll(`${title} to be listed as not working`, async () => {
    const { threads } = await app.call('workspace.load', {})
    const found = threads.find(({ id }) => id === threadId)?.status
    return found !== 'working' && found !== 'waiting' && found
  })
  const hasRun = since.some((item) => item.type === 'action' && item.status === 'done')
  const hasReplied = since.some((item) => item.type === 'reply' && item.text.endsWith(lastWords))
  if (status === 'idle' && hasRun && hasReplied) return []
  return [`${title} did not carry out a new message, and is now ${status}.`]
}

export const checkAlerts = (alerts: string[]): string[] =>
  alerts.filter((text) => !EXPECTED_ALERTS.test(text)).map((text) => `The window said: ${text}`)

export function checkNothingOpen(stage: Stage): string[] {
  const open = {
    turns: 'turns WHERE ended_at IS NULL',
    requests: 'requests WHERE ended_at IS NULL',
    rows: 'items WHERE unfinished',
    edits: 'edits WHERE ordinal IS NULL',
  }
  return Object.entries(open).flatMap(([what, rows]) => {
    const ids = readRecord(stage, `SELECT id FROM ${rows}`)
    return ids.length > 0 ? `These ${what} never ended: ${listSome(ids)}.` : []
  })
}

export async function checkRestore(
  stage: Stage,
  project: Project,
  id: string,
  mayStop = true,
): Promise<string[]> {
  const failure = `Checkpoint ${id} of ${project.name} did not restore`
  try {
    const { outcome } = await confirmRestore(stage, await previewRestore(stage, project, id))
    if (outcome === 'busy' && mayStop) {
      await stage.app.call('restore.stopThreads', { projectId: project.id })
      return await checkRestore(stage, project, id, false)
    }
    if (outcome !== 'done') return [`${failure}: it was ${outcome}.`]
  } catch (error) {
    if (!(error instanceof Refused)) throw error
    return [`${failure}: ${error.message}`]
  }
  const wrong = pathsThatDiffer(filesIn(project), filesOf(stage, project, id))
  return wrong.length > 0 ? [`${failure} ${listSome(wrong)}.`] : []
}

export function checkDatabases({ data }: Stage): string[] {
  return [databaseFileOf(data), join(data, 'search.db')].flatMap((file) => [
    ...readDatabase(file, 'PRAGMA integrity_check')
      .filter((finding) => finding !== 'ok')
      .map((finding) => `${file} is damaged: ${finding}`),
    ...readDatabase(file, 'PRAGMA foreign_key_check').map(
      (table) => `A row of ${table} in ${file} refers to one that is gone.`,
    ),
  ])
}

/** The checkpoints around single actions are not listed, so their snapshots are looked for here. */
export function checkStore(stage: Stage, { id, name, store }: Project): string[] {
  const fsck = spawnSync('git', ['--git-dir', store, 'fsck', '--full', '--no-dangling'], {
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
  })
  if (fsck.status !== 0)
    return [`git fsck fails on the store of ${name}: ${fsck.stderr}${fsck.stdout}`]
  const held = git(store, '--git-dir=.', 'for-each-ref', '--format=%(objectname)').split('\n')
  const needed = readRecord(stage, 'SELECT snapshot FROM checkpoints WHERE project_id = ?', id)
  const lost = [...new Set(needed).difference(new Set(held))]
  return lost.length > 0 ? [`The store of ${name} has no ref for ${listSome(lost)}.`] : []
}

/** Of every start of the app, killed or quit. */
export async function checkNoProcess({ app }: Stage): Promise<string[]> {
  const living = (): Process[] => app.lineages.flatMap((lineage) => lineage.living())
  const limit = AbortSignal.timeout(LEFTOVER_WAIT_MS)
  while (living().length > 0 && !limit.aborted) await delay(100)
  return living().map(({ pid, command }) => `Process ${pid} was left: ${command.slice(0, 200)}`)
}
