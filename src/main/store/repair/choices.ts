import { statSync } from 'node:fs'
import { dirname } from 'node:path'
import { tryLock } from '../../engine/lock.ts'
import { WorkerClient } from '../../workers/client.ts'
import { copiesOf } from '../copies.ts'
import type { StoreFault } from '../faults.ts'
import { MIGRATIONS } from '../migrations/index.ts'
import type { StoreWorkerApi } from '../store.worker.ts'
import workerPath from '../store.worker.ts?modulePath'
import type { Repaired, Source } from './repair.ts'

export interface Choice {
  label: string
  /** A sentence on what it keeps and loses. */
  effect: string
  source: Source
}

const SALVAGE: Choice = {
  label: 'Salvage',
  effect: 'keeps everything that can still be read, up to the latest work.',
  source: { type: 'salvage' },
}

const START_EMPTY: Choice = {
  label: 'Start empty',
  effect:
    'begins with no threads or settings. The checkpoints are listed under recovered projects.',
  source: { type: 'nothing' },
}

/** The ways to go on without a database that was refused, best first. */
export function choicesFor({ kind, file }: StoreFault): Choice[] {
  if (kind !== 'damaged' && kind !== 'newer') return []
  const copy = copiesOf(file).find(({ format }) => format <= MIGRATIONS.length)
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
  const fromCopy: Choice[] = copy
    ? [
        {
          label: 'Use the copy',
          effect: `goes back to ${when.format(copy.at)}, without later threads. Keys, devices and chats have to be added again.`,
          source: { type: 'copy', path: copy.path },
        },
      ]
    : []
  if (kind === 'newer') return fromCopy
  const hasContent = Boolean(statSync(file, { throwIfNoEntry: false })?.size)
  return [...(hasContent ? [SALVAGE] : []), ...fromCopy, START_EMPTY]
}

export async function carryOut(file: string, { source }: Choice): Promise<Repaired> {
  const lock = tryLock(dirname(file))
  if (!lock) throw new Error('Another Belay is using this data folder. Close it, then try again.')
  const worker = new WorkerClient<StoreWorkerApi>(workerPath)
  try {
    return await worker.call('repair', file, source)
  } finally {
    await worker.close().finally(() => lock.release())
  }
}
