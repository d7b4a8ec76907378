import type * as Shared from '../../shared/changes.ts'
import type { LineCounts } from '../../shared/diff.ts'
import { firstLine } from '../../shared/format.ts'
import { netChanges, sharesOf } from '../history/attribution.ts'
import { byPath } from '../history/disk/paths.ts'
import type { FileChange, FolderStore } from '../history/disk/types.ts'
import type { Services } from '../history/services.ts'
import type { Store } from '../store/index.ts'
import { fingerprint } from './git/entries.ts'
import { pageOf } from './paging.ts'

export type ThreadScope = Extract<Shared.Scope, { type: 'turn' | 'thread' }>

/** A file with one run of changes, or several if others changed it in between. */
interface ChangedFile {
  path: string
  runs: FileChange[]
}

/** Newest first. */
export function turnsOf({ db }: Store, threadId: string): Shared.TurnChoice[] {
  const messages = db.all<{ turnId: string; text: string }>(
    `SELECT data ->> 'turnId' AS turnId, substr(data ->> 'text', 1, 400) AS text
     FROM items WHERE thread_id = ? AND type = 'user' ORDER BY seq DESC`,
    threadId,
  )
  const prompts = new Map(messages.map(({ turnId, text }) => [turnId, firstLine(text, 80)]))
  const sql = 'SELECT id, started_at AS at FROM turns WHERE thread_id = ? ORDER BY rowid DESC'
  return db
    .all<{ id: string; at: number }>(sql, threadId)
    .map((turn) => ({ ...turn, prompt: prompts.get(turn.id) ?? null }))
}

function editIdsOf(store: Store, threadId: string, scope: ThreadScope): string[] {
  const standing = `SELECT id, turn_id AS turnId FROM edits WHERE thread_id = ?
    AND kind = 'action' AND files > 0 AND reverted_by IS NULL ORDER BY ordinal`
  const edits = store.db.all<{ id: string; turnId: string | null }>(standing, threadId)
  if (scope.type === 'thread') return edits.map(({ id }) => id)
  const wanted = scope.turnId ?? turnsOf(store, threadId)[0]?.id
  return edits.filter(({ turnId }) => turnId === wanted).map(({ id }) => id)
}

const versionOf = ({ runs }: ChangedFile): string => fingerprint(JSON.stringify(runs))

function remarkOn({ runs }: ChangedFile): string | null {
  if (runs.length > 1) return 'others changed it too'
  const [{ before, after } = { before: null, after: null }] = runs
  const kind = (after ?? before)?.kind
  if (kind !== 'file')
    return { symlink: 'a link', database: 'a database', folder: 'a folder' }[kind ?? 'folder']
  if (!before || !after || !((before.permissions ^ after.permissions) & 0o100)) return null
  return after.permissions & 0o100 ? 'now executable' : 'no longer executable'
}

function rowOf(file: ChangedFile, counts: (LineCounts | null)[]): Shared.FileRow {
  const { path, runs } = file
  const sum = (key: keyof LineCounts): number =>
    counts.reduce((total, run) => total + (run?.[key] ?? 0), 0)
  return {
    ...{ path, from: null, version: versionOf(file), remark: remarkOn(file) },
    change: !runs.at(-1)?.after ? 'deleted' : runs[0]?.before ? 'modified' : 'created',
    counts: counts.includes(null) ? null : { added: sum('added'), removed: sum('removed') },
  }
}

/** What a thread, or one of its turns, changed on disk, as checkpoints recorded it. */
export class ThreadChanges {
  readonly #services: Services
  #last: { version: string; files: ChangedFile[] } | undefined

  constructor(services: Services) {
    this.#services = services
  }

  async list(
    threadId: string,
    scope: ThreadScope,
    pages: Shared.Pages,
  ): Promise<Shared.FileGroup[]> {
    const { disk, version, files } = await this.#read(threadId, scope)
    if (files.length === 0) return []
    const { page, shown } = pageOf(files, pages[scope.type])
    const counts = await disk.countLines(shown.flatMap(({ runs }) => runs))
    const rows = shown.map((file) => rowOf(file, counts.splice(0, file.runs.length)))
    return [{ name: scope.type, total: files.length, version, page, files: rows }]
  }

  async diff(
    threadId: string,
    scope: ThreadScope,
    path: string,
  ): Promise<Shared.FileChanges | null> {
    const { disk, files } = await this.#read(threadId, scope)
    const file = files.find((candidate) => candidate.path === path)
    if (!file) return null
    const parts = await Promise.all(file.runs.map((run) => disk.diff(run)))
    return { version: versionOf(file), parts, hunkIds: [] }
  }

  async #read(
    threadId: string,
    scope: ThreadScope,
  ): Promise<{ disk: FolderStore; version: string; files: ChangedFile[] }> {
    const { store, folders, spans } = this.#services
    const { disk } = await folders.get(store.threads.get(threadId).projectId)
    const editIds = editIdsOf(store, threadId, scope)
    // An edit that has ended never changes.
    const version = fingerprint(editIds.join())
    if (this.#last?.version === version) return { disk, ...this.#last }
    const changes = netChanges(await sharesOf(this.#services, disk, spans.ofEdits(editIds)))
    const byFile = Map.groupBy(changes, ({ path }) => path)
    const files = [...byFile].map(([path, runs]) => ({ path, runs })).sort(byPath)
    this.#last = { version, files }
    return { disk, version, files }
  }
}
