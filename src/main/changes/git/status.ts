import { fs, unlessMissing } from '../../history/disk/fs.ts'
import { onDisk } from '../../history/disk/paths.ts'
import { changeBetween, fieldsOf, fingerprint, MODE, type Entry, type Side } from './entries.ts'
import type { Repository } from './repository.ts'
import { look, pathspec } from './run.ts'

const ABSENT: Side = { mode: MODE.absent, oid: '' }

const CONFLICTS: Record<string, string> = {
  UU: 'both changed it',
  AA: 'both added it',
  DD: 'both deleted it',
  AU: 'added by us',
  UA: 'added by them',
  DU: 'deleted by us',
  UD: 'deleted by them',
}

/** A record's first words, and the path after them, which may hold spaces. */
function split(record: string, count: number): { words: string[]; path: string } {
  const words = record.split(' ', count)
  return { words, path: record.slice(words.join(' ').length + 1) }
}

function onDiskNow(root: string, path: string): { mode: string; stamp: string } {
  const stat = unlessMissing(() => fs.lstatSync(onDisk(root, path), { bigint: true }))
  if (!stat) return { mode: MODE.absent, stamp: '' }
  const stamp = [stat.size, stat.mtimeNs, stat.ctimeNs, stat.ino, stat.mode].join()
  if (stat.isDirectory()) return { mode: MODE.submodule, stamp }
  if (stat.isSymbolicLink()) return { mode: MODE.link, stamp }
  return { mode: stat.mode & 0o100n ? MODE.executable : MODE.file, stamp }
}

function unstaged(root: string, path: string, before: Side, mode?: string): Entry {
  const now = onDiskNow(root, path)
  const after = { mode: mode ?? now.mode, oid: '' }
  const version = fingerprint([before.mode, before.oid, now.stamp].join())
  const change = changeBetween(before, after, null)
  return { group: 'unstaged', path, from: null, change, version, before, after }
}

function conflicted(root: string, record: string): Entry {
  const { words, path } = split(record, 10)
  const [, code = '', , , ourMode = '', , mode = '', , ourOid = ''] = words
  const entry = unstaged(root, path, { mode: ourMode, oid: ourOid }, mode)
  return { ...entry, group: 'conflicted', change: 'conflicted', conflict: CONFLICTS[code] }
}

function tracked(root: string, record: string, from: string | null): Entry[] {
  const { words, path } = split(record, from === null ? 8 : 9)
  const [, code = '', kind = '', headMode = '', indexMode = '', mode = '', headOid = '', oid = ''] =
    words
  const [before, index] = [
    { mode: headMode, oid: headOid },
    { mode: indexMode, oid },
  ]
  // Git can pair a deleted file with one that is only marked to be added.
  const isMovedOnDisk = from !== null && code[1] === 'R'
  const entries: Entry[] = []
  if (code[0] !== '.') {
    const names = isMovedOnDisk ? { path: from, from: null } : { path, from }
    const version = fingerprint([headMode, headOid, indexMode, oid].join())
    const change = changeBetween(before, index, names.from)
    entries.push({ group: 'staged', ...names, change, version, before, after: index })
  }
  if (isMovedOnDisk) {
    entries.push(unstaged(root, from, index, MODE.absent), unstaged(root, path, ABSENT, mode))
  } else if (code[1] !== '.') {
    const isOnlyDirty = code[1] === 'M' && kind.startsWith('S.')
    entries.push({ ...unstaged(root, path, index, mode), isOnlyDirty })
  }
  return entries
}

async function status(repository: Repository, args: string[]): Promise<Entry[]> {
  const { root } = repository
  const command = ['-c', 'status.renames=true', 'status', '--porcelain=v2', '-z']
  const fields = fieldsOf(await look(repository, [...command, ...args])).values()
  const entries: Entry[] = []
  for (const record of fields) {
    const type = record[0]
    if (type === '?') entries.push(unstaged(root, record.slice(2).replace(/\/$/, ''), ABSENT))
    else if (type === 'u') entries.push(conflicted(root, record))
    else if (type === '1') entries.push(...tracked(root, record, null))
    else if (type === '2') entries.push(...tracked(root, record, fields.next().value ?? ''))
  }
  return entries
}

/** The uncommitted changes to these paths, and to whatever is under them. */
export const statusOf = (repository: Repository, paths: string[]): Promise<Entry[]> =>
  status(repository, ['--untracked-files=all', '--', ...paths.map(pathspec)])

/** The project's uncommitted changes, and those elsewhere in the repository that bear on a commit. */
export async function readStatus(repository: Repository): Promise<Entry[]> {
  const { prefix } = repository
  if (prefix === '') return statusOf(repository, [])
  const [inside, outside] = await Promise.all([
    statusOf(repository, [prefix]),
    status(repository, ['--untracked-files=no', '--', `:(exclude,literal)${prefix}`]),
  ])
  return [...inside, ...outside.filter(({ group }) => group !== 'unstaged')]
}
