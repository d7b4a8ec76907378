import { plural } from '../../shared/format.ts'
import type {
  PreviewDatabase,
  PreviewFile,
  RestorePreview,
  RestoreScope,
} from '../../shared/history.ts'

/** The boxes that the person has ticked or unticked, by path or key, so that they outlast a new preview. */
export type Ticks = ReadonlyMap<string, boolean>

export function isFileTicked(file: PreviewFile, scope: RestoreScope, ticks: Ticks): boolean {
  const isThreads = file.owner === 'thread' || file.owner === 'both'
  return ticks.get(file.path) ?? (scope === 'everything' || isThreads)
}

export function isDatabaseTicked(database: PreviewDatabase, ticks: Ticks): boolean {
  return !database.problem && (ticks.get(database.key) ?? database.sharedWith.length === 0)
}

/** Whether restoring this file in this scope takes out what someone else did, or may have done. */
function takesOthersWork({ owner }: PreviewFile, scope: RestoreScope): boolean {
  return owner !== 'thread' && !(owner === 'both' && scope === 'thread')
}

export function choiceOf(
  preview: RestorePreview | undefined,
  scope: RestoreScope,
  ticks: Ticks,
): { files: number[]; databases: string[]; ofOthers: number } {
  const { files = [], databases = [] } = preview ?? {}
  const ticked = [...files.entries()].filter(([, file]) => isFileTicked(file, scope, ticks))
  return {
    files: ticked.map(([index]) => index),
    databases: databases.filter((row) => isDatabaseTicked(row, ticks)).map(({ key }) => key),
    ofOthers: ticked.filter(([, file]) => takesOthersWork(file, scope)).length,
  }
}

export function fileNote(file: PreviewFile, scope: RestoreScope, ticked: boolean): string {
  const { owner, change, who } = file
  if (!ticked) return scope === 'thread' && owner === 'tangled' ? `can't be separated: ${who}` : who
  if (owner === 'both' && scope === 'thread') return "this thread's part taken out · the rest stays"
  const verb = { created: 'brought back', modified: 'put back', deleted: 'deleted' }[change]
  return `${verb} · ${owner === 'thread' ? who.replace(/^changed by/, 'by') : who}`
}

export function confirmLabel(files: number, databases: number): string {
  const database = databases > 1 ? plural(databases, 'database') : 'the database'
  const parts = [files > 0 && plural(files, 'file'), databases > 0 && database].filter(Boolean)
  return `Restore ${parts.join(' and ')}`.trim()
}
