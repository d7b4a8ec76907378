// Two projects turn out to be one folder: the old place of it, and the new one that was opened.
import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync } from 'node:fs'
import { renameSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { codeOf } from '../../shared/errors.ts'
import { StoreDir } from '../history/disk/objects/store-dir.ts'
import { syncFile } from '../store/copies.ts'
import type { Store } from '../store/index.ts'
import { snapshotsIn } from '../store/repair/held.ts'

const OWNED = [
  'threads',
  'checkpoints',
  'edits',
  'trash',
  'instruction_changes',
  'project_grants',
  'key_projects',
  'last_key_edits',
  'schedules',
]

/** Where both have a setting, the absorbing project's wins, but trust is the answer for these files. */
function absorbSettings({ db, projects }: Store, fromId: string, intoId: string): void {
  const [own = [], other = []] = [intoId, fromId].map((id) => projects.get(id).settings.precious)
  db.run(
    `UPDATE projects AS own SET
       settings = json_patch(other.settings, own.settings),
       choices = iif(own.choices = '{}', other.choices, own.choices),
       trusted = coalesce(other.trusted, own.trusted),
       removed_at = max(other.removed_at, own.removed_at)
     FROM projects AS other WHERE other.id = ? AND own.id = ?`,
    ...[fromId, intoId],
  )
  // No file that either covered may drop out of the checkpoints.
  if (own.join('\n') !== other.join('\n')) {
    projects.updateSettings(intoId, { precious: [...new Set([...own, ...other])] })
  }
  db.run(
    'UPDATE OR IGNORE settings SET key = ? WHERE key = ?',
    `agent:${intoId}`,
    `agent:${fromId}`,
  )
}

export function absorbRows(store: Store, fromId: string, intoId: string): void {
  const { db } = store
  absorbSettings(store, fromId, intoId)
  for (const table of OWNED) {
    // A grant or a key that both have is kept once.
    db.run(`UPDATE OR IGNORE ${table} SET project_id = ? WHERE project_id = ?`, intoId, fromId)
  }
  db.run('UPDATE worktrees SET parent_id = ? WHERE parent_id = ?', intoId, fromId)
  const named = 'UPDATE settings SET value = replace(value, ?, ?) WHERE instr(value, ?)'
  db.run(named, fromId, intoId, fromId)
  db.run('DELETE FROM projects WHERE id = ?', fromId)
}

function share(source: string, target: string, into: StoreDir): void {
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 })
  try {
    linkSync(source, target)
  } catch (error) {
    if (!['EPERM', 'ENOTSUP', 'EXDEV'].includes(codeOf(error) ?? '')) throw error
    const temp = into.tempFile()
    copyFileSync(source, temp)
    syncFile(temp)
    renameSync(temp, target)
  }
}

/** Objects are named by their content, so one store can take another's as they are. */
export function absorbStore(fromRoot: string, intoRoot: string): void {
  const [from, into] = [new StoreDir(fromRoot), new StoreDir(intoRoot)]
  if (!existsSync(from.objects)) return
  if (existsSync(from.journal)) {
    throw new Error('A restore in that folder was cut short. Restart Belay to have it put right.')
  }
  for (const folder of [into.temp, into.refs]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  const files = [from.objects, from.setAside]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    // A pack counts once it has its index.
    .sort((a, b) => Number(a.endsWith('.idx')) - Number(b.endsWith('.idx')))
  for (const file of files) {
    const target = join(intoRoot, relative(fromRoot, file))
    if (!existsSync(target)) share(file, target, into)
  }
  for (const { id } of snapshotsIn(fromRoot)) {
    const temp = into.tempFile()
    writeFileSync(temp, `${id}\n`)
    renameSync(temp, join(into.refs, id))
  }
}
