import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { isMissing } from '../../shared/errors.ts'
import type { FirstScreen } from '../../shared/first-screen.ts'
import { databaseFileOf, firstScreenFileOf } from '../engine/data-folder.ts'

interface Places {
  dataFolder: string
  /** The built page's HTML. It names its script by content, and so tells builds apart. */
  page: string
}

const warnUnsaved = (error: unknown): void =>
  console.warn('The first screen was not saved, so the next start is a little slower:', error)

/**
 * What the window showed at the last quit, which it draws again while the engine loads. It is used once,
 * and only by the same build on a database that nothing has opened for writing since.
 */
export class SavedFirstScreen {
  readonly #database: string
  readonly #file: string
  /** Read at the start: by the quit, another build may have taken its place. */
  readonly #page: string | null

  constructor({ dataFolder, page }: Places) {
    this.#database = databaseFileOf(dataFolder)
    this.#file = firstScreenFileOf(dataFolder)
    // With hot reload there may be no built page.
    this.#page = existsSync(page) ? readFileSync(page, 'utf8') : null
  }

  /** The screen is read before `close`, which closes the database, and saved after it. */
  async saveAround(
    reading: Promise<FirstScreen | null>,
    close: () => Promise<void>,
  ): Promise<void> {
    const screen = await reading.catch(warnUnsaved)
    await close()
    if (!screen) return
    try {
      writeFileSync(`${this.#file}.new`, `${this.#stamp()}\n${JSON.stringify(screen)}`, {
        mode: 0o600,
      })
      renameSync(`${this.#file}.new`, this.#file)
    } catch (error) {
      warnUnsaved(error)
    }
  }

  /** As JSON. Null if there is none that is still true. */
  take(): string | null {
    try {
      const text = readFileSync(this.#file, 'utf8')
      rmSync(this.#file)
      const head = `${this.#stamp()}\n`
      const isUntouched = text.startsWith(head) && !existsSync(`${this.#database}-wal`)
      return isUntouched ? text.slice(head.length) : null
    } catch (error) {
      if (!isMissing(error)) console.warn('The saved first screen was not read:', error)
      return null
    }
  }

  #stamp(): string {
    const { ino, size, mtimeMs } = statSync(this.#database)
    return JSON.stringify([ino, size, mtimeMs, this.#page])
  }
}
