import { randomUUID } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { historyCalls } from '../../../shared/contract/history.ts'
import type { AppEvent } from '../../../shared/contract/index.ts'
import { DEFAULT_CHOICES } from '../../../shared/workspace.ts'
import { bytesOf, type Files } from '../../testing/repository.ts'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { openEngine } from './engine.ts'
import { restoreWhole } from './restore-whole.ts'

const NEVER = new AbortController().signal

/** Null deletes a file. */
type Writes = Record<string, string | Uint8Array | null>

/** A real folder, store, history and threads. The test plays the agents. */
export function workspace(files: Files = {}) {
  const folder = tempFolder(files)
  const dataFolder = tempFolder()
  const events: AppEvent[] = []
  const start = () => {
    const started = openEngine(dataFolder)
    started.events.subscribe((event) => events.push(event))
    return started
  }
  let engine = start()
  onTestFinished(() => engine.close())
  const projectId = engine.store.projects.ensure(folder).id

  function write(writes: Writes) {
    for (const [path, content] of Object.entries(writes)) {
      if (content === null) rmSync(join(folder, path), { recursive: true })
      else writeFiles(folder, { [path]: content })
    }
  }

  async function call(name: keyof typeof historyCalls, input: object = {}): Promise<any> {
    const { input: schema, output } = historyCalls[name]
    const handler: any = engine.history.handlers[name]
    return output.parse(await handler(schema.parse({ projectId, ...input })))
  }

  /** With `subfolder`, the thread belongs to a project there. Its paths still start at the top. */
  function thread(title: string, subfolder = '') {
    const projectId = engine.store.projects.ensure(join(folder, subfolder)).id
    const threadId = engine.store.threads.create(projectId, 'claude', DEFAULT_CHOICES)
    engine.store.threads.rename(threadId, title)
    const model = () => engine.threads.runner(threadId).thread
    let turn = { projectId, threadId, turnId: '' }

    /** An action that has been allowed, and runs until `end`. */
    async function begin(object: string, paths: string[] | null, background = false) {
      const action = model().transcript.add({
        ...{ type: 'action', turnId: turn.turnId, tool: 'Tool', object, background },
        ...(paths ? { kind: 'edit', verb: 'Edited' } : { kind: 'terminal', verb: 'Ran' }),
        ...{ status: 'running', reverted: false, childCount: 0, checkpoint: null, effect: null },
        ...{ exitCode: null, summary: null, model: null, endedAt: null, allowedBy: null },
      } as any) as any
      const named = paths?.map((path) => join(folder, path)) ?? null
      const mark = await engine.history.beforeAction({ ...turn, action, paths: named }, NEVER)
      return { itemId: action.id as string, mark, end: () => engine.history.afterAction(action.id) }
    }

    async function act(object: string, paths: string[] | null, writes: Writes) {
      const { itemId, end } = await begin(object, paths)
      write(writes)
      return { itemId, effect: await end() }
    }

    return {
      threadId,
      begin,
      edit: (path: string, content: string) => act(path, [path], { [path]: content }),
      run: (command: string, writes: Writes) => act(command, null, writes),
      async say(text: string) {
        turn = { ...turn, turnId: randomUUID() }
        const { id: itemId } = model().transcript.add({
          ...{ type: 'user', turnId: turn.turnId, text, images: [] },
          ...{ pinned: false, checkpoint: null },
        } as any)
        const mark = await engine.history.beforeTurn({ ...turn, itemId, prompt: text }, NEVER)
        return { itemId, mark: mark as { id: string; error?: string } }
      },
      async finish() {
        const effect = await engine.history.afterTurn(turn)
        const { id: itemId } = model().transcript.add({
          ...{ type: 'turn-end', turnId: turn.turnId, outcome: 'done', effect },
          ...{ durationMs: 1, costUsd: null, reverted: false },
        } as any)
        return { itemId, effect }
      },
      told: () => model().memory.notes.join('\n'),
      notices: () =>
        engine.store.items.page(threadId, null, 0, 500).filter((item) => item.type === 'notice'),
    }
  }

  const preview = ({ itemId }: { itemId: string }) =>
    call('restore.preview', { target: { itemId } })

  return {
    restoreWhole: (checkpointId: string) => restoreWhole(engine.history, checkpointId),
    ...{ folder, dataFolder, projectId, events, write, call, thread, preview },
    get engine() {
      return engine
    },
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    bytes: () => bytesOf(folder),
    isCrossedOut: ({ itemId }: { itemId: string }) =>
      (engine.store.items.get(itemId) as any).reverted,
    /** Each file of a preview as `path: [owner, who]`. */
    owners: (shown: any) =>
      Object.fromEntries(shown.files.map((file: any) => [file.path, [file.owner, file.who]])),
    /** Confirms a preview with the boxes that the dialog ticks by itself. */
    confirm: (shown: any, scope = 'everything') =>
      call('restore.confirm', {
        ...{ previewId: shown.id, scope, databases: shown.databases.map(({ key }: any) => key) },
        files: [...shown.files.keys()].filter(
          (index) => scope === 'everything' || /thread|both/.test(shown.files[index].owner),
        ),
      }),
    revert: ({ itemId }: { itemId: string }, reverted = true, confirmed = false) =>
      call('edits.setReverted', { target: { itemId }, reverted, confirmed }),
    /** Closes the engine, runs `meanwhile`, and gives what the next engine says at start-up. */
    async restart(meanwhile?: () => unknown) {
      await engine.close()
      await meanwhile?.()
      engine = start()
      return engine.history.recover()
    },
  }
}

/** "1\n2\n…", with some lines replaced. */
export const lines = (changed: Record<number, string> = {}) =>
  Array.from({ length: 12 }, (_, index) => `${changed[index + 1] ?? index + 1}\n`).join('')
