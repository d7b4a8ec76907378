import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Selection } from '../../shared/changes.ts'
import { formatBytes } from '../../shared/format.ts'
import { fs } from '../history/disk/fs.ts'
import { MAX_FILE_BYTES } from '../history/disk/limits.ts'
import { ObjectStore } from '../history/disk/objects/object-store.ts'
import { StoreDir } from '../history/disk/objects/store-dir.ts'
import { withStoreLock } from '../history/disk/objects/store-lock.ts'
import { onDisk } from '../history/disk/paths.ts'
import {
  entryOf,
  readFile,
  type Reading,
  type WithContent,
} from '../history/disk/scan/read-file.ts'
import type { FileChange } from '../history/disk/types.ts'
import { isSubmodule, type Entry } from './git/entries.ts'
import { applyHunk, type Hunk } from './git/hunks.ts'
import { toProject, type Repository } from './git/repository.ts'
import { nulTerminated, runGit } from './git/run.ts'
import { select } from './git/select.ts'

const HELD_BYTES = 64_000_000

const refusal = (path: string, reason: string): Error =>
  new Error(`${path} ${reason}, so nothing was discarded.`)

function refuseUnsaveable(path: string, ...readings: Reading[]): void {
  if (readings.some(({ kind }) => kind === 'too-large')) {
    throw refusal(path, `is over ${formatBytes(MAX_FILE_BYTES)}, too large for a checkpoint`)
  }
  // Its rows could be loaded, but git would go on seeing different bytes.
  if (readings.every(({ kind }) => kind === 'database')) {
    throw refusal(path, 'is a SQLite database, which a running app may have open')
  }
}

/** Has git write out the staged versions, with the line ends and filters of a checkout. */
async function checkOut(repository: Repository, entries: Entry[], scratch: string): Promise<void> {
  const paths = entries.filter(({ change }) => change !== 'created').map(({ path }) => path)
  const args = ['checkout-index', `--prefix=${scratch}/`, '-z', '--stdin']
  if (paths.length > 0) await runGit(repository, args, { input: nulTerminated(paths) })
}

function withoutHunk(path: string, now: WithContent, hunk: Hunk): WithContent {
  const content = applyHunk(now.content, hunk, 'back')
  if (content) return { ...now, content }
  throw refusal(path, "doesn't hold that hunk's lines, as when git compares it through a filter")
}

function asStaged(scratch: string, entry: Entry, now: Reading): WithContent {
  const { reading, content } = readFile(scratch, entry.path)
  if (reading.kind === 'database') {
    return { reading, content: fs.readFileSync(onDisk(scratch, entry.path)) }
  }
  if (reading.kind !== 'file' || now.kind !== 'file') return { reading, content }
  // Git knows only whether a file is executable. The other bits are the person's.
  const executable = reading.permissions & 0o100 ? (now.permissions & 0o444) >> 2 : 0
  const isFlipped = entry.before.mode !== entry.after.mode
  const permissions = isFlipped ? (now.permissions & ~0o111) | executable : now.permissions
  return { reading: { ...reading, permissions }, content }
}

/**
 * The changes that take back some unstaged work, for history to carry out. What they write is put
 * in the checkpoint store; the project is not touched.
 */
export async function planDiscard(
  repository: Repository,
  storeDir: string,
  selection: Selection,
): Promise<FileChange[]> {
  const { entries, hunk } = await select(repository, 'unstaged', selection)
  for (const entry of entries) {
    const path = toProject(repository, entry.path)
    if (isSubmodule(entry)) {
      throw refusal(path, "is a repository of its own, whose history a checkpoint can't save")
    }
    if (path.startsWith('../')) throw refusal(path, "is outside the project's folder")
  }
  const scratch = fs.mkdtempSync(join(tmpdir(), 'belay-discard-'))
  const dir = new StoreDir(storeDir)
  try {
    if (!hunk) await checkOut(repository, entries, scratch)
    const changes = await withStoreLock(dir, async () => {
      const objects = new ObjectStore(dir)
      const planned: FileChange[] = []
      let held = 0
      for (const entry of entries) {
        const path = toProject(repository, entry.path)
        const now = readFile(repository.root, entry.path)
        const next = hunk ? withoutHunk(path, now, hunk) : asStaged(scratch, entry, now.reading)
        refuseUnsaveable(path, now.reading, next.reading)
        const after = entry.change === 'created' ? null : entryOf(next.reading)
        if (after) after.oid = objects.add('blob', next.content)
        planned.push({ path, before: entryOf(now.reading), after })
        if ((held += next.content.length) < HELD_BYTES) continue
        await objects.flush()
        held = 0
      }
      await objects.flush()
      return planned
    })
    // What was read must be what was shown. From here on, history checks that it stays so.
    await select(repository, 'unstaged', selection)
    return changes
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}
