import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings.ts'
import type { Db } from './database.ts'
import { StoreFault } from './faults.ts'

/** Only what the person changed is stored, so that defaults can improve. */
export class SettingsStore {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  read(): Settings {
    return { ...DEFAULT_SETTINGS, ...(this.recall('settings') as Partial<Settings> | undefined) }
  }

  update(patch: Partial<Settings>): Settings {
    this.remember('settings', { ...(this.recall('settings') as object | undefined), ...patch })
    return this.read()
  }

  /** A value that Belay keeps for itself, such as the thread last on screen. */
  recall(key: string): unknown {
    const row = this.#db.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key)
    return row && JSON.parse(row.value)
  }

  remember(key: string, value: unknown): void {
    this.#db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value))
  }

  /** For a convenience that must not keep Belay from starting or quitting. `Health` tells of the fault. */
  rememberIfAble(key: string, value: unknown): void {
    try {
      this.remember(key, value)
    } catch (error) {
      if (!(error instanceof StoreFault)) throw error
    }
  }
}
