import { plural } from '../../shared/format.ts'
import { listSome } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { showToast } from '../ui/toasts.ts'
import { showThread, showView } from '../workspace/navigation.ts'

export const showSessions = (): void => showView({ type: 'sessions' })

export async function openLog(path: string): Promise<void> {
  showThread((await call('imports.open', { path })).threadId)
}

function describeSkipped(paths: string[]): string {
  if (paths.length === 0) return ''
  const names = listSome(paths.map((path) => path.replace(/^.*[\\/]/, '')))
  return ` Skipped ${plural(paths.length, 'file that is', 'files that are')} part of no session: ${names}.`
}

/** Imports logs and folders of them, and lands on the latest session. */
export async function importAll(paths: string[]): Promise<void> {
  const { threads, notes, skippedFiles, problems, cancelled } = await call('imports.run', { paths })
  const latest = threads.at(-1)
  if (problems.length > 0) showToast(listSome(problems), { tone: 'error' })
  if (cancelled) showToast('The import was cancelled. What was read is kept.')
  else if (latest) {
    showToast(`Imported ${plural(threads.length, 'session')}.${describeSkipped(skippedFiles)}`)
    showThread(latest.id)
  } else if (notes.length > 0) showToast(listSome(notes))
}

export async function importFolder(): Promise<void> {
  const folder = await call('desktop.pickFolder', { title: 'Import a folder of session logs' })
  if (folder !== null) await importAll([folder])
}
