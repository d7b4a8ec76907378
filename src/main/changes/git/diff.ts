import type { FileChanges } from '../../../shared/changes.ts'
import type { FileDiff, LineCounts } from '../../../shared/diff.ts'
import { formatBytes } from '../../../shared/format.ts'
import { fs, lstatOrNull } from '../../history/disk/fs.ts'
import { onDisk } from '../../history/disk/paths.ts'
import { diffContents, isBinary } from '../../review/text-diff.ts'
import {
  fieldsOf,
  fingerprint,
  isOrdinary,
  isSubmodule,
  MODE,
  pathsOf,
  type Entry,
} from './entries.ts'
import { hunkTexts } from './hunks.ts'
import { headCommit, toProject, type Repository } from './repository.ts'
import { look, lookUp, pathspec, TooMuchOutput } from './run.ts'

const MAX_DIFFED_BYTES = 32_000_000
const MAX_COUNTED_BYTES = 4_000_000

const SETTINGS = ['-c', 'diff.suppressBlankEmpty=false', '-c', 'core.bigFileThreshold=32m']
const FLAGS = ['--no-ext-diff', '--no-textconv', '--no-color']

/** The command that compares the two sides of a group's files. */
export type Comparison = string[]

export const comparingRange = (range: string[]): Comparison => ['diff-tree', '-r', '-M', ...range]

export async function comparing(
  repository: Repository,
  group: Exclude<Entry['group'], 'branch'>,
): Promise<Comparison> {
  if (group !== 'staged') return group === 'conflicted' ? ['diff-files', '--ours'] : ['diff-files']
  const head =
    (await headCommit(repository)) ??
    (await lookUp(repository, ['hash-object', '-t', 'tree', '--stdin']))
  return ['diff-index', '--cached', '-M', head]
}

/** Git has nothing to compare such a file with, so it is read as it is. */
const isOnlyOnDisk = ({ before, after }: Entry): boolean =>
  before.mode === MODE.absent && after.oid === ''

/** Null if it is too large. */
function readNewFile({ root }: Repository, { path }: Entry, limit: number): FileDiff | null {
  const place = onDisk(root, path)
  const stat = lstatOrNull(place)
  if (stat?.isSymbolicLink()) return diffContents(path, null, fs.readlinkSync(place, 'buffer'))
  if (!stat?.isFile()) return diffContents(path, null, Buffer.alloc(0))
  return stat.size > limit ? null : diffContents(path, null, fs.readFileSync(place))
}

const tooLarge = (path: string, cause?: unknown): Error =>
  new Error(`${path} is too large to show: over ${formatBytes(MAX_DIFFED_BYTES)}.`, { cause })

/** A file may have given way to a folder of the same name, which its pathspec matches too. */
function withoutFolders(entry: Entry): string[] {
  if (isSubmodule(entry)) return []
  const paths = pathsOf(entry)
  return paths
    .filter((path) => !paths.some((other) => other.startsWith(`${path}/`)))
    .map((path) => `:(exclude,literal)${path}/`)
}

export async function readPatch(
  repository: Repository,
  comparison: Comparison,
  entry: Entry,
): Promise<Buffer> {
  const paths = pathsOf(entry)
  const specs = [...paths.map(pathspec), ...withoutFolders(entry)]
  const args = [...SETTINGS, ...comparison, ...FLAGS, '-p', '-U3', '--', ...specs]
  const patch = await look(repository, args, { maxBytes: MAX_DIFFED_BYTES }).catch(
    (error: unknown) => {
      throw error instanceof TooMuchOutput ? tooLarge(entry.path, error) : error
    },
  )
  const files = new Set(patch.toString('latin1').match(/(?<=^|\n)diff --git [^\n]*/g))
  if (files.size > paths.length) {
    throw new Error(`${entry.path} has a name that git can't tell from another file's.`)
  }
  return patch
}

/** Only a part of an ordinary file's text can be staged or discarded alone. */
export const hasHunks = ({ group, before, after }: Entry): boolean =>
  (group === 'staged' || group === 'unstaged') && isOrdinary(before) && isOrdinary(after)

export async function readDiff(
  repository: Repository,
  comparison: Comparison,
  entry: Entry,
): Promise<FileChanges> {
  const { version } = entry
  const path = toProject(repository, entry.path)
  if (isOnlyOnDisk(entry)) {
    const diff = readNewFile(repository, entry, MAX_DIFFED_BYTES)
    if (!diff) throw tooLarge(path)
    return { version, parts: [{ ...diff, path }], hunkIds: [] }
  }
  const patch = await readPatch(repository, comparison, entry)
  const texts = hunkTexts(patch)
  const hunks = Buffer.from(texts.join(''), 'latin1').toString().replace(/\n$/, '')
  const diff: FileDiff = {
    path,
    change: entry.change === 'created' || entry.change === 'deleted' ? entry.change : 'modified',
    binary: isBinary(patch) || (texts.length === 0 && patch.includes('\nBinary files ')),
    hunks: isBinary(patch) ? '' : hunks,
    added: hunks.match(/\n\+/g)?.length ?? 0,
    removed: hunks.match(/\n-/g)?.length ?? 0,
  }
  return { version, parts: [diff], hunkIds: hasHunks(entry) ? texts.map(fingerprint) : [] }
}

/** One result for each entry, in order; null where there is no text to count. */
export async function countLines(
  repository: Repository,
  comparison: Comparison,
  entries: Entry[],
): Promise<(LineCounts | null)[]> {
  const specs = entries
    .filter((entry) => !isOnlyOnDisk(entry))
    .flatMap(pathsOf)
    .map(pathspec)
  const args = [...SETTINGS, ...comparison, ...FLAGS, '--numstat', '-z', '--', ...specs]
  const fields = (specs.length > 0 ? fieldsOf(await look(repository, args)) : []).values()
  const counts = new Map<string, LineCounts>()
  for (const record of fields) {
    const [added = '', removed = '', ...rest] = record.split('\t')
    // A rename's two paths follow as fields of their own.
    const path = rest.join('\t') || (fields.next() && fields.next().value) || ''
    if (added !== '-') counts.set(path, { added: Number(added), removed: Number(removed) })
  }
  return entries.map((entry) => {
    if (isSubmodule(entry)) return null
    if (!isOnlyOnDisk(entry)) return counts.get(entry.path) ?? null
    const diff = readNewFile(repository, entry, MAX_COUNTED_BYTES)
    return diff && !diff.binary ? { added: diff.added, removed: 0 } : null
  })
}
