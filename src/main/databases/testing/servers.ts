// Real database servers in temporary folders. No test runner is imported, and Node 20 can run this.
import { execFile, execFileSync, spawn, type SpawnOptions } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'

/** Has characters that URLs, shells and option files each treat specially. */
export const PASSWORD = 'p@ss/w#rd $1;ü'

interface TestDatabase {
  name: string
  /** Its owner, an ordinary user whose password is `PASSWORD`. */
  user: string
  url: string
  /** Runs SQL as the owner. Returns rows as lines, with tabs between columns. */
  sql(text: string): Promise<string>
  /** Runs SQL in a session that stays open, with its locks, until `release`. */
  hold(text: string): Promise<{ release(): Promise<void> }>
}

export interface TestServer {
  port: number
  /** What a URL gives as the socket: a folder for PostgreSQL, a file for MariaDB. */
  socket: string
  /** Makes a new database and its owner, who may also make the databases a restore needs. */
  createDatabase(name?: string): Promise<TestDatabase>
  /** Runs SQL as the administrator. */
  admin(text: string, database?: string): Promise<string>
  stop(): Promise<void>
}

type Command = { path: string; args: string[]; env: NodeJS.ProcessEnv }

const BARE_ENV = { PATH: process.env.PATH, LC_ALL: 'C' }

export function programPath(name: string) {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => +b - +a) : []
  const folders = [
    ...versions.map((version) => join(debian, version, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
  ]
  const path = folders.map((folder) => join(folder, name)).find((path) => existsSync(path))
  if (!path) throw new Error(`${name} is not installed. See TEST_PACKAGES in scripts/lib.`)
  return path
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** Neither server runs as root, so root hands the folder to `nobody`. */
function serverHome(prefix: string) {
  const cwd = mkdtempSync(join(tmpdir(), prefix))
  if (process.getuid?.() !== 0) return { cwd, env: BARE_ENV }
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  const [uid, gid] = [idOf('-u'), idOf('-g')]
  chownSync(cwd, uid, gid)
  return { cwd, env: BARE_ENV, uid, gid }
}

/** Resolves once the server's log says that it is ready, on another port if the first was taken. */
async function launch(
  path: string,
  argsFor: (port: number) => string[],
  home: SpawnOptions & { cwd: string },
  stopWith: NodeJS.Signals,
): Promise<{ port: number; stop(): Promise<void> }> {
  const port = await freePort()
  const child = spawn(path, argsFor(port), { ...home, stdio: ['ignore', 'ignore', 'pipe'] })
  const closed = once(child, 'close')
  const kill = () => child.kill(stopWith)
  process.once('exit', kill)
  let log = ''
  const ready = new Promise<true>((resolve) => {
    child.stderr!.on('data', (text) => {
      log = (log + text).slice(-8000)
      if (/ready (to accept|for) connections/.test(log)) resolve(true)
    })
  })
  const stop = async () => {
    process.off('exit', kill)
    kill()
    await closed
    rmSync(home.cwd, { recursive: true, force: true, maxRetries: 3 })
  }
  if ((await Promise.race([ready, closed])) === true) return { port, stop }
  process.off('exit', kill)
  if (log.includes('Address already in use')) return launch(path, argsFor, home, stopWith)
  await stop()
  throw new Error(`${path} did not start:\n${log}`)
}

async function runSql({ path, args, env }: Command, text: string) {
  const running = promisify(execFile)(path, args, { env, maxBuffer: 64 * 1024 ** 2 })
  // A client that can't connect closes its input; its exit code and message say why.
  running.child.stdin!.on('error', () => {}).end(text)
  return (await running).stdout.trim()
}

function databaseOn(command: Command, name: string, user: string, address: string): TestDatabase {
  const [scheme, host] = address.split('://')
  return {
    name,
    user,
    url: `${scheme}://${user}:${encodeURIComponent(PASSWORD)}@${host}/${encodeURIComponent(name)}`,
    sql: (text) => runSql(command, text),
    async hold(text) {
      const { path, args, env } = command
      const child = spawn(path, args, { env, stdio: ['pipe', 'pipe', 'inherit'] })
      const closed = once(child, 'close')
      child.stdin.write(`${text}; SELECT 'holding';\n`)
      await new Promise((resolve, reject) => {
        child.stdout.on('data', (data) => String(data).includes('holding') && resolve(null))
        void closed.then(() => reject(new Error(`The session ended early: ${text}`)))
      })
      return {
        async release() {
          child.stdin.end()
          await closed
        },
      }
    },
  }
}

export async function startPostgres(): Promise<TestServer> {
  const home = serverHome('belay-postgres-')
  const data = join(home.cwd, 'data')
  const auth = ['--username=postgres', '--auth-local=trust', '--auth-host=scram-sha-256']
  const init = ['-D', data, '--no-sync', '--encoding=UTF8', '--locale=C', ...auth]
  await promisify(execFile)(programPath('initdb'), init, home)
  const { port, stop } = await launch(
    programPath('postgres'),
    (port) => ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', home.cwd, '-F'],
    home,
    'SIGQUIT',
  )
  const psql = (user: string, database: string): Command => ({
    path: programPath('psql'),
    args: ['-XqAtw', '-F', '\t', '-v', 'ON_ERROR_STOP=1', '-h', home.cwd, '-p', String(port)],
    env: { ...BARE_ENV, PGUSER: user, PGDATABASE: database, PGCLIENTENCODING: 'UTF8' },
  })
  const admin = (text: string, database = 'postgres') => runSql(psql('postgres', database), text)
  let count = 0
  async function createDatabase(wanted?: string) {
    const user = `app${++count}`
    const name = wanted ?? user
    await admin(`CREATE USER ${user} CREATEDB PASSWORD '${PASSWORD}';
      CREATE DATABASE "${name.replaceAll('"', '""')}" OWNER ${user}`)
    return databaseOn(psql(user, name), name, user, `postgresql://127.0.0.1:${port}`)
  }
  return { port, socket: home.cwd, admin, createDatabase, stop }
}

export async function startMariaDb(): Promise<TestServer> {
  const home = serverHome('belay-mariadb-')
  const socket = join(home.cwd, 'socket')
  const settings = join(home.cwd, 'my.cnf')
  const lines = [
    ...['[mysqld]', `datadir=${join(home.cwd, 'data')}`, `socket=${socket}`, `tmpdir=${home.cwd}`],
    ...['bind-address=127.0.0.1', 'skip-name-resolve', 'character-set-server=utf8mb4'],
    ...['innodb-log-file-size=8M', 'innodb-flush-log-at-trx-commit=0', 'debug-no-sync'],
    'event-scheduler=ON',
  ]
  writeFileSync(settings, lines.join('\n'), { mode: 0o644 })
  const defaults = `--defaults-file=${settings}`
  const init = [defaults, '--auth-root-authentication-method=normal', '--skip-test-db']
  await promisify(execFile)(
    programPath('mariadb-install-db'),
    [...init, '--skip-name-resolve'],
    home,
  )
  const { port, stop } = await launch(
    programPath('mariadbd'),
    (port) => [defaults, `--port=${port}`],
    home,
    'SIGKILL',
  )
  const client = (user: string, database?: string): Command => ({
    path: programPath('mariadb'),
    args: [
      ...['--no-defaults', '-BNn', '--comments', '--default-character-set=utf8mb4'],
      ...[`--socket=${socket}`, `--user=${user}`, ...(database ? [database] : [])],
    ],
    env: { ...BARE_ENV, MYSQL_PWD: user === 'root' ? undefined : PASSWORD },
  })
  const admin = (text: string, database?: string) => runSql(client('root', database), text)
  let count = 0
  async function createDatabase(wanted?: string) {
    const user = `app${++count}`
    const name = wanted ?? user
    const quoted = `\`${name.replaceAll('`', '``')}\``
    await admin(`CREATE USER ${user} IDENTIFIED BY '${PASSWORD}'; CREATE DATABASE ${quoted};
      GRANT ALL ON ${quoted}.* TO ${user}; GRANT ALL ON \`belay_rehearsal_%\`.* TO ${user}`)
    return databaseOn(client(user, name), name, user, `mysql://127.0.0.1:${port}`)
  }
  return { port, socket, admin, createDatabase, stop }
}
