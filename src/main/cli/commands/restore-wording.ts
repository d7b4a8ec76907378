import { plural } from '../../../shared/format.ts'
import { listSome, type ChangedFile, type RestorePreview } from '../../../shared/history.ts'
import { localTime, oneLine, safePath } from '../text.ts'

const VERBS: Record<ChangedFile['change'], string> = {
  created: 'bring back',
  modified: 'put back',
  deleted: 'delete',
}

export const titlesOf = (threads: { title: string }[]): string =>
  listSome(threads.map(({ title }) => `“${title}”`))

/** "3 files and 1 database". */
export const extentOf = ({ files, databases }: RestorePreview): string =>
  plural(files.length, 'file') +
  (databases.length > 0 ? ` and ${plural(databases.length, 'database')}` : '')

/** What the person should know besides the list of changes. */
export const notesOn = ({ notes, databases }: RestorePreview): string[] => [
  ...databases
    .filter(({ sharedWith }) => sharedWith.length > 0)
    .map(({ label, sharedWith }) => {
      const titles = titlesOf(sharedWith.map((title) => ({ title })))
      return `The database ${label} is also used by ${titles}, and goes back for them too.`
    }),
  ...notes,
]

export function describePreview(preview: RestorePreview, folder: string): string[] {
  const { caption, at, files, databases, notCovered, busy } = preview
  const row = (verb: string, text: string): string => `  ${verb.padEnd(10)}  ${text}`
  const leftOut = notCovered.map(({ path, reason }) => `${safePath(path)} (${reason})`)
  const sentences = [
    ...notesOn(preview),
    ...(leftOut.length > 0 ? [`Not covered, and left alone: ${listSome(leftOut, 5)}.`] : []),
    ...(busy.length > 0 ? [`Working in this folder now: ${titlesOf(busy)}.`] : []),
  ]
  return [
    `Restoring ${safePath(folder)} to “${oneLine(caption)}” of ${localTime(at)} changes ${extentOf(preview)}:`,
    ...files.map(({ path, kind, change, who }) => {
      const name = safePath(kind === 'folder' ? `${path}/` : path)
      return row(VERBS[change], `${name}  (${oneLine(who)})`)
    }),
    ...databases.map(({ label }) => row('put back', `the database ${oneLine(label)}`)),
    ...sentences.map(oneLine),
  ]
}
