import { resolve } from 'node:path'
import type { importCalls } from '../../shared/contract/imports.ts'
import { messageOf } from '../../shared/errors.ts'
import type { ImportedThread, ImportResult } from '../../shared/imports.ts'
import type { EngineContext } from '../engine/context.ts'
import type { Part } from '../engine/part.ts'
import type { History } from '../history/index.ts'
import type { Work } from '../history/works.ts'
import type { Threads } from '../threads/threads.ts'
import { admit } from './admit.ts'
import { Follower } from './follower.ts'
import { Importer, STATUS_MS } from './importer.ts'
import { Ledger, nameOf } from './ledger.ts'
import { titleFor } from './progress.ts'
import type { SessionLog } from './types.ts'
import { ImportWorker } from './workers.ts'
import { WriteAhead } from './write-ahead.ts'

const MB = 1_000_000

export function createImports(
  context: EngineContext,
  threads: Threads<History>,
): Part<typeof importCalls> {
  const { store, events, environment } = context
  const ledger = new Ledger(store.db)
  const reader = new ImportWorker()
  // A second worker, so that a listing doesn't hold up a reading.
  const helper = new ImportWorker()
  const writeAhead = new WriteAhead(store.db, (error) =>
    events.report("Belay's database could not be written", error),
  )
  const parts = { context, threads, ledger, reader, writeAhead }
  const importer = new Importer(parts)
  const follower = new Follower(parts, importer, helper)
  let closed = false
  const unsubscribe = events.subscribe(({ name, payload }) => {
    if (name !== 'thread.deleted') return
    void importer.stop(payload.threadId)
    follower.unfollow(payload.threadId)
  })

  function summaryOf(log: SessionLog): ImportedThread[] {
    const entry = ledger.find(log)
    if (!entry?.progress) return []
    const { id, title } = store.threads.get(entry.threadId)
    const { actions, outputTokens, damagedLines, unfinishedLines, unknownRecords } = entry.progress
    const skippedLines = damagedLines + unfinishedLines + unknownRecords
    return [{ id, title, folder: log.folder, actions, outputTokens, skippedLines, unknownRecords }]
  }

  function start(
    log: SessionLog,
    onStored: (share: number) => void,
    signal?: AbortSignal,
  ): Promise<void> {
    const entry = admit(parts, log)
    ledger.setCancelled(entry.threadId, false)
    return importer.catchUp(entry, { log, signal, onStored })
  }

  async function importAll(paths: string[], { signal, onProgress }: Work): Promise<ImportResult> {
    const { logs, notes, skippedFiles, problems } = await reader.call(
      'surveyPaths',
      paths.map((path) => resolve(path)),
    )
    // A thread that Belay ran and the person deleted comes back only if its log is named.
    const isWanted = ({ named, agentId, sessionId, parent }: (typeof logs)[number]): boolean =>
      named || ledger.threadThatRan({ agentId, sessionId: parent?.sessionId ?? sessionId }) !== null
    const wanted = logs.filter(isWanted)
    /** The keys of the files read so far. A subagent's is its session's id. */
    const read = new Set<string>()
    const total = Math.ceil(wanted.reduce((sum, { bytes }) => sum + bytes, 0) / MB)
    const imported: ImportedThread[] = []
    let [before, shownAt, cancelledInThread] = [0, -Infinity, false]
    const isOver = (): boolean => signal.aborted || closed || cancelledInThread
    for (const log of wanted) {
      if (isOver()) break
      // A subagent gets a thread of its own only if its parent's log didn't lead to it.
      if (log.parent && read.has(log.sessionId)) continue
      const onStored = (share: number): void => {
        if (performance.now() - shownAt < STATUS_MS) return
        shownAt = performance.now()
        const done = Math.floor((before + share * log.bytes) / MB)
        onProgress({ phase: 'importing', done, total })
      }
      onStored(0)
      try {
        await start(log, onStored, signal)
        imported.push(...summaryOf(log))
      } catch (error) {
        problems.push(`${log.path} was not imported whole: ${messageOf(error)}`)
      }
      const entry = ledger.find(log)
      for (const key of Object.keys(entry?.progress?.cursors ?? {})) read.add(key)
      cancelledInThread = Boolean(entry?.cancelled)
      if (signal.aborted && entry && !entry.progress?.complete)
        ledger.setCancelled(entry.threadId, true)
      before += log.bytes
    }
    return { threads: imported, notes, skippedFiles, problems, cancelled: isOver() }
  }

  return {
    handlers: {
      async 'imports.list'() {
        const { logs, places, problems } = await helper.call('listSessions', await environment())
        const known = ledger.known()
        const sessions = logs.flatMap((log) => {
          const { path, agentId, folder, updatedAt, bytes } = log
          const threadId = known.get(nameOf(log))
          if (threadId === null) return []
          const title = log.title || titleFor('')
          return { path, agentId, title, folder, updatedAt, bytes, threadId: threadId ?? null }
        })
        return { sessions, places, problems }
      },
      async 'imports.open'({ path }) {
        const { logs, notes, problems } = await reader.call('surveyPaths', [resolve(path)])
        const [log] = logs
        if (!log) throw new Error([...problems, ...notes].join(' '))
        const hadRows = Boolean(ledger.find(log)?.progress)
        // After its first batch, the bar under the thread's header shows a failure.
        const shown = new Promise<void>((show, fail) => {
          start(log, () => show()).then(show, fail)
        })
        if (hadRows) shown.catch(() => undefined)
        else await shown
        const threadId = ledger.find(log)?.threadId
        if (!threadId) throw new Error('That thread was deleted.')
        // An archived thread, or one in a removed project, would be opened out of sight.
        store.threads.mark(threadId, { archived: false })
        const { thread } = threads.runner(threadId)
        store.projects.setRemoved(thread.projectId, null)
        events.emit('project.changed', store.projects.get(thread.projectId))
        thread.announce()
        return { threadId }
      },
      'imports.run': ({ paths, workId }) =>
        threads.history.services.works.run({ label: 'Importing', workId }, (work) =>
          importAll(paths, work),
        ),
      'imports.follow'({ threadId }) {
        follower.follow(threadId)
        return importer.status(threadId)
      },
      'imports.unfollow': ({ threadId }) => follower.unfollow(threadId),
      async 'imports.cancel'({ threadId }) {
        // Said first, so that the run that this import is part of stops too.
        ledger.setCancelled(threadId, true)
        await importer.stop(threadId)
        ledger.setCancelled(threadId, ledger.ofThread(threadId)?.progress?.complete !== true)
      },
      'imports.carryOn'({ threadId }) {
        ledger.setCancelled(threadId, false)
        follower.follow(threadId)
        importer.announce(threadId)
      },
    },
    async close() {
      closed = true
      unsubscribe()
      follower.close()
      await importer.close()
      await Promise.all([reader.close(), helper.close(), writeAhead.close()])
    },
  }
}
