import { join } from 'node:path'
import { isSocket, type ServerConnection } from '../connection.ts'
import type { Job } from '../engine.ts'
import type { Tool, ToolFinder } from '../tools/find.ts'
import { runTool, type ToolRun } from '../tools/run.ts'

export const CLIENT_NAMES = ['mariadb', 'mysql']
export const DUMP_NAMES = ['mariadb-dump', 'mysqldump']

export const quoteName = (name: string): string => `\`${name.replaceAll('`', '``')}\``

const isMariaDb = (tool: Tool): boolean => /MariaDB/i.test(tool.banner ?? '')

const MYSQL_TLS_MODES: Record<string, string> = {
  disable: 'DISABLED',
  require: 'REQUIRED',
  'verify-ca': 'VERIFY_CA',
  'verify-full': 'VERIFY_IDENTITY',
}

function tlsArgs(
  tool: Tool,
  { mode = 'prefer', ca, cert, key }: ServerConnection['tls'],
): string[] {
  const files = Object.entries({ ca, cert, key }).flatMap(([name, path]) =>
    path ? [`--ssl-${name}=${path}`] : [],
  )
  if (!isMariaDb(tool)) return [...files, `--ssl-mode=${MYSQL_TLS_MODES[mode] ?? 'PREFERRED'}`]
  if (mode === 'disable') return ['--skip-ssl']
  // MariaDB's tools insist on encryption only when they also check the certificate.
  const insist = mode === 'require' || mode.startsWith('verify')
  return [...files, insist ? '--ssl-verify-server-cert' : '--skip-ssl-verify-server-cert']
}

async function working(finder: ToolFinder, names: string[]): Promise<[Tool, ...Tool[]]> {
  const [first, ...others] = (await finder.all(...names)).filter((tool) => tool.banner !== null)
  if (first) return [first, ...others]
  throw new Error(`${names.join(' or ')} was not found. Install MySQL's or MariaDB's client tools.`)
}

/** Runs MySQL's or MariaDB's tools against one server, with every option file ignored. */
export class MysqlClient {
  readonly #target: ServerConnection
  readonly #env: NodeJS.ProcessEnv
  #clients: [Tool, ...Tool[]]
  #dumpers: [Tool, ...Tool[]]

  static async open(target: ServerConnection, finder: ToolFinder): Promise<MysqlClient> {
    const dumpers = await working(finder, DUMP_NAMES)
    return new MysqlClient(target, finder.env, await working(finder, CLIENT_NAMES), dumpers)
  }

  constructor(
    target: ServerConnection,
    env: NodeJS.ProcessEnv,
    clients: [Tool, ...Tool[]],
    dumpers: [Tool, ...Tool[]],
  ) {
    this.#target = target
    this.#env = env
    this.#clients = clients
    this.#dumpers = dumpers
  }

  /** Where both makers' tools are installed, the server's own understand it best. */
  matchVersion(serverVersion: string): void {
    const matches = (tool: Tool): boolean => isMariaDb(tool) === /MariaDB/i.test(serverVersion)
    this.#clients = [this.#clients.find(matches) ?? this.#clients[0]]
    this.#dumpers = [this.#dumpers.find(matches) ?? this.#dumpers[0]]
  }

  async query(sql: string, job: Job): Promise<string[][]> {
    const output = await this.#client([`--execute=${sql}`], job, {})
    return output
      .split(/\r?\n/)
      .filter(Boolean)
      .map((row) => row.split('\t'))
  }

  async load(inputFile: string, job: Job, { detached = false } = {}): Promise<void> {
    await this.#client(['--comments'], job, { inputFile, detached })
  }

  async dump(outputFile: string, job: Job): Promise<void> {
    const [tool] = this.#dumpers
    const args = [
      ...['--single-transaction', '--routines', '--triggers', '--events', '--hex-blob'],
      // Under LOCK TABLES, a table whose default comes from a sequence can't be loaded.
      ...['--skip-add-locks', '--skip-comments', '--no-tablespaces'],
      ...(isMariaDb(tool)
        ? ['--loose-dump-history']
        : ['--set-gtid-purged=OFF', '--loose-column-statistics=0']),
      ...['--', this.#target.database],
    ]
    await this.#run(tool, args, job, { outputFile, stallsOnLocks: true })
  }

  #client(args: string[], job: Job, options: Partial<ToolRun>): Promise<string> {
    const lockSeconds = Math.ceil(job.limits.lockMs / 1000)
    const always = [
      // Binary mode also turns off the client's own commands, such as `system`.
      ...['--batch', '--skip-column-names', '--binary-mode', '--local-infile=0'],
      ...['--connect-timeout=10', `--init-command=SET lock_wait_timeout = ${lockSeconds}`],
    ]
    return this.#run(this.#clients[0], [...always, ...args], job, options)
  }

  #run(tool: Tool, args: string[], job: Job, options: Partial<ToolRun>): Promise<string> {
    const { host, port, user, password, tls } = this.#target
    const connection = [
      '--no-defaults',
      // Left to themselves, the tools take "localhost" to mean the default socket, on any port.
      ...(isSocket(host)
        ? ['--protocol=SOCKET', '--host=localhost', `--socket=${host}`]
        : ['--protocol=TCP', `--host=${host}`, `--port=${port}`]),
      ...(user ? [`--user=${user}`] : []),
      ...tlsArgs(tool, tls),
      ...['--default-character-set=utf8mb4', '--max-allowed-packet=1G'],
    ]
    const env = {
      ...this.#env,
      MYSQL_PWD: password || undefined,
      // MySQL reads its login file even with `--no-defaults`.
      MYSQL_TEST_LOGIN_FILE: join(job.scratchDir, 'no-login-file'),
    }
    const { limits, signal } = job
    const run = { path: tool.path, args: [...connection, ...args], env, password, limits, signal }
    return runTool({ ...run, ...options })
  }
}
