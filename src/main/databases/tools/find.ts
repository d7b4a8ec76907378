import { execFile } from 'node:child_process'
import { constants } from 'node:fs'
import { access, glob, realpath } from 'node:fs/promises'
import { delimiter, isAbsolute, join } from 'node:path'
import { promisify } from 'node:util'

export interface Tool {
  path: string
  /** All that `--version` prints, or null if the program doesn't run. */
  banner: string | null
  version: string | null
}

/** Where installers put the tools without adding them to PATH. */
const USUAL_PLACES = [
  '/usr/lib/postgresql/*/bin',
  '/usr/pgsql-*/bin',
  '/{opt/homebrew,usr/local,home/linuxbrew/.linuxbrew}/opt/{postgresql,libpq,mysql,mariadb}*/bin',
  '/Applications/Postgres.app/Contents/Versions/*/bin',
  '/Library/PostgreSQL/*/bin',
  '/usr/local/mysql/bin',
  'C:/Program Files/{PostgreSQL/*,MySQL/*,MariaDB*}/bin',
]

/** What any program needs. Nothing that could point a tool at another server is passed on. */
const PASSED_ON = /^(PATH|HOME|USER|LOGNAME|TMPDIR|TEMP|SYSTEMROOT|APPDATA|(DY)?LD_LIBRARY_PATH)$/i

export class ToolFinder {
  readonly env: NodeJS.ProcessEnv
  readonly #working = new Map<string, Tool>()

  constructor(env: NodeJS.ProcessEnv) {
    this.env = Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name)))
  }

  /** Every installed copy under any of these names, those on PATH first. */
  async all(...names: string[]): Promise<Tool[]> {
    const paths = new Map<string, string>()
    for (const dir of await this.#folders()) {
      for (const name of names) {
        const path = join(dir, process.platform === 'win32' ? `${name}.exe` : name)
        const real = await access(path, constants.X_OK)
          .then(() => realpath(path))
          .catch(() => null)
        // Debian's wrapper only picks one of the copies found anyway, and is slow to start.
        if (real && !real.endsWith('/pg_wrapper') && !paths.has(real)) paths.set(real, path)
      }
    }
    return Promise.all([...paths].map(([real, path]) => this.#describe(path, real)))
  }

  async #folders(): Promise<string[]> {
    const path = Object.entries(this.env).find(([name]) => name.toUpperCase() === 'PATH')?.[1]
    // A relative entry would run a program out of whichever folder is current.
    const onPath = (path ?? '').split(delimiter).filter((dir) => isAbsolute(dir))
    const usual = USUAL_PLACES.filter((place) => isAbsolute(place))
    return [...onPath, ...(await Array.fromAsync(glob(usual)))]
  }

  async #describe(path: string, real: string): Promise<Tool> {
    const key = `${path}\0${real}`
    const known = this.#working.get(key)
    if (known) return known
    const options = { env: this.env, timeout: 10_000, windowsHide: true }
    const banner = await promisify(execFile)(path, ['--version'], options).then(
      ({ stdout }) => stdout.trim(),
      () => null,
    )
    const [, version = null] =
      /(?:Distrib|from) (\d[\d.]*)/.exec(banner ?? '') ?? /\s(\d[\d.]*)/.exec(banner ?? '') ?? []
    const tool = { path, banner, version }
    if (banner !== null) this.#working.set(key, tool)
    return tool
  }
}
