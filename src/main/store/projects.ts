import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { DEFAULT_PROJECT_SETTINGS, type ProjectSettings } from '../../shared/settings.ts'
import { DEFAULT_CHOICES, type Choices, type Project } from '../../shared/workspace.ts'
import type { Db } from './database.ts'

interface Row {
  id: string
  folder: string
  trusted: number | null
  settings: string
  choices: string
  removed_at: number | null
}

const toProject = (row: Row): Project => ({
  id: row.id,
  name: basename(row.folder) || row.folder,
  folder: row.folder,
  trusted: row.trusted === null ? null : row.trusted === 1,
  settings: { ...DEFAULT_PROJECT_SETTINGS, ...(JSON.parse(row.settings) as object) },
  removedAt: row.removed_at,
})

export class ProjectStore {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  list(): Project[] {
    return this.#db.all<Row>('SELECT * FROM projects ORDER BY created_at').map(toProject)
  }

  get(id: string): Project {
    return toProject(this.#row(id))
  }

  /** The folder's project, added or brought back if need be. */
  ensure(folder: string): Project {
    const row = this.#db.get<Row>(
      `INSERT INTO projects (id, folder, created_at) VALUES (?, ?, ?)
       ON CONFLICT (folder) DO UPDATE SET removed_at = NULL RETURNING *`,
      randomUUID(),
      folder,
      Date.now(),
    )
    if (!row) throw new Error(`The project ${folder} could not be stored.`)
    return toProject(row)
  }

  setRemoved(id: string, removedAt: number | null): void {
    this.#db.run('UPDATE projects SET removed_at = ? WHERE id = ?', removedAt, id)
  }

  setTrusted(id: string, trusted: boolean): void {
    this.#db.run('UPDATE projects SET trusted = ? WHERE id = ?', Number(trusted), id)
  }

  updateSettings(id: string, patch: Partial<ProjectSettings>): void {
    const sql = 'UPDATE projects SET settings = json_patch(settings, ?) WHERE id = ?'
    this.#db.run(sql, JSON.stringify(patch), id)
  }

  choices(id: string): Choices {
    return { ...DEFAULT_CHOICES, ...(JSON.parse(this.#row(id).choices) as object) }
  }

  rememberChoices(id: string, choices: Choices): void {
    this.#db.run('UPDATE projects SET choices = ? WHERE id = ?', JSON.stringify(choices), id)
  }

  delete(id: string): void {
    this.#db.run('DELETE FROM projects WHERE id = ?', id)
  }

  #row(id: string): Row {
    const row = this.#db.get<Row>('SELECT * FROM projects WHERE id = ?', id)
    if (!row) throw new Error('That project is no longer in Belay.')
    return row
  }
}
