import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { stripVTControlCharacters } from 'node:util'
import { expect } from '@playwright/test'
import { spawn as spawnInTerminal } from 'node-pty'
import { Connection } from '../../src/main/engine/socket/connection.ts'
import { agentEnvironment } from '../../src/main/testing/agent-environment.ts'
import { BUILD, type Belay } from './belay.ts'

interface RunOptions {
  cwd?: string
  env?: Record<string, string>
}

/** The real launcher, in a package folder around the build under test. It has no display. */
export class Cli {
  readonly launcher: string
  readonly env: Record<string, string>
  readonly #belay: Belay

  constructor(belay: Belay) {
    const folder = join(belay.root, 'package')
    mkdirSync(folder)
    for (const name of ['bin', 'package.json'])
      cpSync(name, join(folder, name), { recursive: true })
    symlinkSync(resolve('node_modules'), join(folder, 'node_modules'))
    symlinkSync(BUILD, join(folder, 'out'))
    this.launcher = join(folder, 'bin', 'belay.mjs')
    this.env = { ...agentEnvironment(belay.home, belay.model.url), BELAY_HOME: belay.data }
    this.#belay = belay
  }

  start(args: string[], { cwd = this.#belay.project, env }: RunOptions = {}) {
    const child = spawn(process.execPath, [this.launcher, ...args], {
      cwd,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const output = { stdout: '', stderr: '' }
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
    return {
      child,
      output,
      ended: once(child, 'close').then(([status]) => ({ status, ...output })),
    }
  }

  run = (args: string[], options?: RunOptions) => this.start(args, options).ended

  /** For a command that must succeed with nothing to warn of. */
  async json(args: string[], options?: RunOptions) {
    const { stdout, ...rest } = await this.run([...args, '--json'], options)
    expect(rest).toEqual({ status: 0, stderr: '' })
    return JSON.parse(stdout)
  }

  /** For a command that must fail with one line, which this returns. */
  async failure(args: string[], status = 1, options?: RunOptions) {
    const result = await this.run(args, options)
    expect(result).toEqual({ status, stdout: '', stderr: expect.stringMatching(/^belay: .+\n$/) })
    return result.stderr
  }

  inTerminal(args: string[]) {
    const options = { cwd: this.#belay.project, env: this.env, cols: 200 }
    const terminal = spawnInTerminal(process.execPath, [this.launcher, ...args], options)
    let unread = ''
    terminal.onData((text) => (unread += text))
    return {
      type: (text: string) => terminal.write(text),
      status: new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode))),
      /** Waits for this text, and returns all that has appeared since the last call. */
      async shows(text: string) {
        await expect.poll(() => unread, { intervals: [25] }).toContain(text)
        const shown = stripVTControlCharacters(unread)
        unread = ''
        return shown
      },
    }
  }

  /** The engine that owns the data folder now, if any. */
  async owner() {
    const listener = { events: [], onEvent() {}, onFolderWanted() {} }
    const signal = new AbortController().signal
    const connection = await Connection.open(this.#belay.data, listener, signal)
    await connection?.leave()
    return connection?.greeting
  }

  /** Holds the next scan still, by making the real git wait at a pipe before it runs. */
  holdGit() {
    const { root, home } = this.#belay
    const [armed, pipe, seen] = [join(root, 'armed'), join(root, 'pipe'), join(root, 'git-env')]
    if (!existsSync(pipe)) execFileSync('mkfifo', [pipe])
    const wait = `if rm '${armed}' 2>/dev/null; then env >'${seen}'; read line <'${pipe}'; fi`
    writeFileSync(join(home, 'bin', 'git'), `#!/bin/sh\n${wait}\nexec /usr/bin/git "$@"\n`, {
      mode: 0o755,
    })
    writeFileSync(armed, '')
    return {
      reached: () => expect.poll(() => existsSync(armed), { intervals: [25] }).toBe(false),
      release: () => writeFile(pipe, '\n'),
      environment: () => readFileSync(seen, 'utf8'),
    }
  }
}

/** An app with a SQLite database open. It runs on Electron's Node, which better-sqlite3 needs. */
export function appWithDatabase(file: string) {
  const script = `
    const db = new (require('better-sqlite3'))(process.argv[1])
    require('node:readline').createInterface(process.stdin).on('line', (sql) => {
      const statement = db.prepare(sql)
      console.log(JSON.stringify(statement.reader ? statement.pluck().all() : statement.run()))
    })`
  const child = spawn(createRequire(import.meta.url)('electron'), ['-e', script, file], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]()
  return {
    async sql(statement: string) {
      child.stdin.write(`${statement}\n`)
      return JSON.parse((await answers.next()).value)
    },
    close: () => child.stdin.end(),
  }
}
