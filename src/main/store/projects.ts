import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { DEFAULT_PROJECT_SETTINGS, type ProjectSettings } from '../../shared/settings.ts'
import { DEFAULT_CHOICES, type Choices, type Project } from '../../shared/workspace.ts'
import type { Db } from './database.ts'

interface Row {
  id: string
  folder: string
  /** The project whose trust, settings and choices apply: a worktree's parent, else itself. */
  owner_id: string
  owner_folder: string
  trusted: number | null
  settings: string
  choices: string
  removed_at: number | null
  root: string | null
  branch: string | null
}

const SELECT = `SELECT own.id, own.folder, owner.id AS owner_id, owner.folder AS owner_folder,
    owner.trusted, owner.settings, owner.choices, owner.removed_at, root, branch
  FROM projects AS own
  LEFT JOIN worktrees ON project_id = own.id
  JOIN projects AS owner ON owner.id = coalesce(parent_id, own.id)`

function toProject(row: Row, trouble: Project['trouble']): Project {
  const { root, branch } = row
  const project = {
    id: row.id,
    name: basename(row.owner_folder) || row.owner_folder,
    folder: row.folder,
    trusted: row.trusted === null ? null : row.trusted === 1,
    settings: { ...DEFAULT_PROJECT_SETTINGS, ...(JSON.parse(row.settings) as object) },
    removedAt: row.removed_at,
    ...(trouble && { trouble }),
  }
  if (root === null || branch === null) return project
  // The disk says whether it is gone, since it can be deleted by hand.
  const worktree = { parentId: row.owner_id, branch, gone: !existsSync(root) }
  return { ...project, name: `${project.name} (${branch})`, worktree }
}

/** A worktree has no trust, settings, choices or removal of its own: it reads and writes its parent's. */
export class ProjectStore {
  readonly #db: Db
  /** As last seen. Looking at every read would stall on a network disk that has gone away. */
  readonly #troubles = new Map<string, Project['trouble']>()

  constructor(db: Db) {
    this.#db = db
  }

  /** Oldest first, so a parent comes before its worktrees. Those still being made are left out. */
  list(): Project[] {
    const sql = `${SELECT} WHERE made IS NOT 0 ORDER BY own.created_at, own.rowid`
    return this.#db.all<Row>(sql).map((row) => this.#toProject(row))
  }

  get(id: string): Project {
    return this.#toProject(this.#row(id))
  }

  /** The projects that share this one's settings: the parent, then its worktrees. */
  family(id: string): Project[] {
    const sql = `${SELECT} WHERE owner.id = ? AND made IS NOT 0 ORDER BY own.rowid`
    return this.#db.all<Row>(sql, this.#row(id).owner_id).map((row) => this.#toProject(row))
  }

  /** The folder's project, added or brought back if need be. */
  ensure(folder: string): Project {
    const row = this.#db.get<{ id: string }>(
      `INSERT INTO projects (id, folder, created_at) VALUES (?, ?, ?)
       ON CONFLICT (folder) DO UPDATE SET removed_at = NULL RETURNING id`,
      randomUUID(),
      folder,
      Date.now(),
    )
    if (!row) throw new Error(`The project ${folder} could not be stored.`)
    this.setRemoved(row.id, null)
    return this.get(row.id)
  }

  /** Returns whether that is news. */
  noteTrouble(id: string, trouble: Project['trouble']): boolean {
    const isNews = this.#troubles.get(id) !== trouble
    this.#troubles.set(id, trouble)
    return isNews
  }

  setRemoved(id: string, removedAt: number | null): void {
    this.#set(id, 'removed_at = ?', removedAt)
  }

  setTrusted(id: string, trusted: boolean): void {
    this.#set(id, 'trusted = ?', Number(trusted))
  }

  updateSettings(id: string, patch: Partial<ProjectSettings>): void {
    this.#set(id, 'settings = json_patch(settings, ?)', JSON.stringify(patch))
  }

  choices(id: string): Choices {
    return { ...DEFAULT_CHOICES, ...(JSON.parse(this.#row(id).choices) as object) }
  }

  rememberChoices(id: string, choices: Choices): void {
    this.#set(id, 'choices = ?', JSON.stringify(choices))
  }

  delete(id: string): void {
    this.#db.run('DELETE FROM projects WHERE id = ?', id)
  }

  #toProject(row: Row): Project {
    return toProject(row, this.#troubles.get(row.id))
  }

  #set(id: string, assignment: string, value: string | number | null): void {
    this.#db.run(`UPDATE projects SET ${assignment} WHERE id = ?`, value, this.#row(id).owner_id)
  }

  #row(id: string): Row {
    const row = this.#db.get<Row>(`${SELECT} WHERE own.id = ?`, id)
    if (!row) throw new Error('That project is no longer in Belay.')
    return row
  }
}
