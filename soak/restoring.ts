import { createHash, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { git } from '../src/main/testing/repository.ts'
import type { RestoreOutcome, RestorePreview } from '../src/shared/history.ts'
import { readRecord } from './record.ts'
import type { Project, Stage } from './stage.ts'

/** A line for each file, as `git ls-tree` has it. */
export type Listing = Set<string>

export function filesIn({ folder }: Project): Listing {
  const lineFor = (path: string): string => {
    const content = readFileSync(join(folder, path))
    const oid = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')
    return `${statSync(join(folder, path)).mode & 0o100 ? 100755 : 100644} blob ${oid}\t${path}`
  }
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
  return new Set(paths.filter((path) => !path.startsWith('.git/')).map(lineFor))
}

/** As stock git reads them, with none of Belay's code. */
export function filesOf(stage: Stage, { store }: Project, checkpointId: string): Listing {
  const sql = 'SELECT snapshot FROM checkpoints WHERE id = ?'
  const [snapshot = ''] = readRecord(stage, sql, checkpointId)
  const lines = git(store, '--git-dir=.', 'ls-tree', '-r', '-z', snapshot).split('\0')
  return new Set(lines.filter(Boolean))
}

export const pathsThatDiffer = (one: Listing, other: Listing): string[] => [
  ...new Set([...one.symmetricDifference(other)].map((line) => line.replace(/^.*?\t/, ''))),
]

/** Changes a file first, so that every restore has something to write. */
export function previewRestore(
  { app }: Stage,
  { folder }: Project,
  checkpointId: string,
): Promise<RestorePreview> {
  writeFileSync(join(folder, 'src', 'part-0', 'file-0.txt'), randomUUID())
  return app.call('restore.preview', { target: { checkpointId } })
}

export const confirmRestore = ({ app }: Stage, preview: RestorePreview): Promise<RestoreOutcome> =>
  app.call('restore.confirm', {
    ...{ previewId: preview.id, scope: 'everything' },
    ...{ files: [...preview.files.keys()], databases: [] },
  })
