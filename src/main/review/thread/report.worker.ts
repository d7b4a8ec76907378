import { workerData } from 'node:worker_threads'
import type { ThreadChange, ThreadReview } from '../../../shared/review.ts'
import { openReadOnly } from '../../store/database.ts'
import { serve } from '../../workers/serve.ts'
import { Reporter } from './report.ts'
import { relayedStores } from './store-relay.ts'
import { sumLines, type StandingChange, type Subject } from './types.ts'

const THREADS_KEPT = 3

const { dbFile, channelName } = workerData as { dbFile: string; channelName: string }
const db = openReadOnly(dbFile)
const storeOf = relayedStores(channelName)
const reporters = new Map<string, Reporter>()

function reporterOf(subject: Subject): Reporter {
  const { threadId, projectId } = subject
  const reporter = reporters.get(threadId) ?? new Reporter(db, storeOf(projectId), subject)
  reporters.delete(threadId)
  reporters.set(threadId, reporter)
  for (const old of [...reporters.keys()].slice(0, -THREADS_KEPT)) reporters.delete(old)
  return reporter
}

function rowOf(standing: StandingChange): ThreadChange {
  const { path, change, lines, basis, shared, doubt, earlierUnknown, version } = standing
  return { path, change, lines, basis, shared, doubt, earlierUnknown, version }
}

const api = {
  async review(subject: Subject, limit: number): Promise<ThreadReview> {
    const { changes, files, notes } = await reporterOf(subject).fresh()
    const lines = sumLines(changes.map((change) => change.lines))
    return {
      totals: { files: changes.length, added: 0, removed: 0, ...lines },
      changes: changes.slice(0, limit).map(rowOf),
      accessed: files.length,
      notes,
    }
  },
  async diff(subject: Subject, path: string) {
    const { changes } = await reporterOf(subject).latest()
    return changes.find((change) => change.path === path)?.parts() ?? []
  },
  async files(subject: Subject, from: number, limit: number) {
    return (await reporterOf(subject).latest()).files.slice(from, from + limit)
  },
}
export type ReportApi = typeof api

serve(api)
