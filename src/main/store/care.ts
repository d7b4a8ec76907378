import { statSync } from 'node:fs'
import { failureNotice } from '../agents/failure.ts'
import type { EngineContext } from '../engine/context.ts'
import type { Threads } from '../threads/threads.ts'
import { WorkerClient } from '../workers/client.ts'
import { copiesOf } from './copies.ts'
import { freeBytesBeside, isDamage } from './faults.ts'
import type { StoreWorkerApi } from './store.worker.ts'
import workerPath from './store.worker.ts?modulePath'

const DAY_MS = 86_400_000
const FIRST_COPY_MS = 10 * 60_000
/** A copy must not be what fills the disk. */
const SPARE_BYTES = 1_000_000_000

export interface StoreCare {
  startUpkeep(): void
  close(): Promise<void>
}

/** Stops the agents when their work can't be recorded, and keeps a daily copy of the database. */
export function createStoreCare({ store, events }: EngineContext, threads: Threads): StoreCare {
  const { db, health } = store
  const worker = new WorkerClient<StoreWorkerApi>(workerPath)
  let timer: NodeJS.Timeout | undefined
  let isClosed = false

  const unsubscribe = health.subscribe((fault) => {
    if (!fault) {
      try {
        threads.recoverIdle()
      } catch (error) {
        events.report('A stopped turn could not be recorded', error)
      }
      return
    }
    events.report('Nothing can be saved', fault)
    const cause = fault.kind === 'full' ? 'The disk is full' : "Belay can't save its work"
    const title = `${cause}, so this turn was stopped`
    threads.halt(failureNotice(title, `${fault.message} Your message is kept.`, null))
  })

  async function copyIfDue(): Promise<void> {
    const isFresh = Date.now() - (copiesOf(db.file)[0]?.at ?? 0) < DAY_MS / 2
    const hasRoom = freeBytesBeside(db.file) > statSync(db.file).size + SPARE_BYTES
    if (isFresh || !hasRoom || health.fault) return
    try {
      await worker.call('copy', db.file)
    } catch (error) {
      // Any other failure may be the copy's own, and is no reason to stop the agents.
      if (!isClosed) throw isDamage(error) ? health.met(error) : error
    } finally {
      await worker.close()
    }
  }

  function copyAfter(ms: number): void {
    timer = setTimeout(() => {
      copyAfter(DAY_MS)
      events.inBackground("The daily copy of Belay's database was not made", copyIfDue())
    }, ms).unref()
  }

  return {
    startUpkeep: () => copyAfter(FIRST_COPY_MS),
    close() {
      isClosed = true
      clearTimeout(timer)
      unsubscribe()
      return worker.close()
    },
  }
}
