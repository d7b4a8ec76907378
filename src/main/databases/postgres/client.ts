import { existsSync } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import type { ServerConnection } from '../connection.ts'
import type { Job } from '../engine.ts'
import type { Tool, ToolFinder } from '../tools/find.ts'
import { runTool } from '../tools/run.ts'

type Program = 'pg_dump' | 'pg_restore' | 'psql'

const USUAL_SOCKET_DIRS = ['/var/run/postgresql', '/tmp']

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`
export const quoteText = (text: string): string => `E'${text.replace(/['\\]/g, '$&$&')}'`

const majorOf = (tool: Tool): number => Number.parseInt(tool.version ?? '0')

/** Runs PostgreSQL's tools against one server. They learn where it is from the environment alone. */
export class PostgresClient {
  readonly #target: ServerConnection
  readonly #env: NodeJS.ProcessEnv
  readonly #installs: Tool[]
  #install: Tool

  static async open(target: ServerConnection, finder: ToolFinder): Promise<PostgresClient> {
    const installs = (await finder.all('pg_dump'))
      .filter((tool) => tool.version !== null)
      .sort((a, b) => majorOf(a) - majorOf(b))
    const [oldest] = installs
    if (!oldest) throw new Error("pg_dump was not found. Install PostgreSQL's client tools.")
    return new PostgresClient(target, finder.env, installs, oldest)
  }

  constructor(target: ServerConnection, env: NodeJS.ProcessEnv, installs: Tool[], install: Tool) {
    this.#target = target
    this.#env = env
    this.#installs = installs
    this.#install = install
  }

  /** pg_dump refuses newer servers, and writes settings that older ones may not know. */
  matchVersion(serverMajor: number): void {
    const closest = this.#installs.find((tool) => majorOf(tool) >= serverMajor)
    if (!closest) {
      const newest = this.#installs.at(-1)?.version
      throw new Error(
        `The server is PostgreSQL ${serverMajor}, but the newest pg_dump found is ${newest}. Install newer client tools.`,
      )
    }
    this.#install = closest
  }

  run(
    program: Program,
    args: string[],
    { limits, signal }: Job,
    {
      database = this.#target.database,
      outputFile,
    }: { database?: string; outputFile?: string } = {},
  ): Promise<string> {
    const { path } = this.#install
    return runTool({
      path: join(dirname(path), program + extname(path)),
      args,
      env: this.#environment(database),
      password: this.#target.password,
      stopWith: 'SIGINT',
      limits,
      signal,
      outputFile,
    })
  }

  psql(args: string[], job: Job, database?: string): Promise<string> {
    const plain = ['--no-psqlrc', '--no-password', '--quiet', '--tuples-only', '--no-align']
    const strict = ['--set=ON_ERROR_STOP=1', '--set=VERBOSITY=terse']
    return this.run('psql', [...plain, ...strict, ...args], job, { database })
  }

  #environment(database: string): NodeJS.ProcessEnv {
    const { host, port, user, password, tls } = this.#target
    const socketDir = (): string | undefined =>
      USUAL_SOCKET_DIRS.find((dir) => existsSync(join(dir, `.s.PGSQL.${port}`)))
    return {
      ...this.#env,
      PGHOST: host || (socketDir() ?? 'localhost'),
      PGPORT: String(port),
      // Unlike `--dbname`, this is never read as a connection string.
      PGDATABASE: database,
      PGUSER: user || undefined,
      PGPASSWORD: password || undefined,
      PGSSLMODE: tls.mode,
      PGSSLROOTCERT: tls.ca,
      PGSSLCERT: tls.cert,
      PGSSLKEY: tls.key,
      PGCLIENTENCODING: 'UTF8',
      PGCONNECT_TIMEOUT: '10',
      PGAPPNAME: 'Belay',
    }
  }
}
