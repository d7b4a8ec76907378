import { execFileSync } from 'node:child_process'
import { closeSync, constants, mkdtempSync, openSync, readSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import { SYSTEM_PATH } from './system-path.ts'

const { O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = constants

/** Carries an agent's protocol. A terminal can't: it echoes, adds CR and cuts long lines. */
export class Fifos {
  readonly folder = mkdtempSync(join(tmpdir(), 'belay-agent-'))
  readonly inPath = join(this.folder, 'in')
  readonly outPath = join(this.folder, 'out')
  readonly stdin: Socket
  readonly stdout = new PassThrough()
  readonly #outFd: number
  readonly #out: Socket
  /** Stand-ins for the agent's ends. Without them, what is written before it starts can be lost. */
  readonly #standIns: number[]

  constructor() {
    const paths = [this.inPath, this.outPath]
    try {
      execFileSync('mkfifo', ['-m', '600', ...paths], { env: { PATH: SYSTEM_PATH }, stdio: 'pipe' })
    } catch (cause) {
      rmSync(this.folder, { recursive: true, force: true })
      throw new Error(`Pipes for the agent can't be made in ${tmpdir()}: ${messageOf(cause)}`, {
        cause,
      })
    }
    this.#standIns = paths.map((path) => openSync(path, O_RDWR | O_NONBLOCK))
    this.stdin = new Socket({ fd: openSync(this.inPath, O_WRONLY | O_NONBLOCK), readable: false })
    this.#outFd = openSync(this.outPath, O_RDONLY | O_NONBLOCK)
    this.#out = new Socket({ fd: this.#outFd, writable: false })
    this.#out.on('error', (error) => this.stdout.destroy(error)).pipe(this.stdout)
  }

  /** Call once the agent holds its ends. The FIFOs need no names from then on. */
  connected(): void {
    if (this.#standIns.length === 0) return
    for (const fd of this.#standIns.splice(0)) closeSync(fd)
    rmSync(this.folder, { recursive: true, force: true })
  }

  /**
   * Call once the agent has exited: hands over what it wrote, and ends `stdout`. End-of-file may never
   * come by itself, as a descendant can hold the FIFO, and macOS doesn't report a FIFO's end.
   */
  close(): void {
    this.connected()
    this.stdin.destroy()
    this.#out.unpipe()
    if (!this.stdout.writableEnded && !this.stdout.destroyed) {
      if (!this.#out.destroyed) this.#drain()
      this.stdout.end()
    }
    this.#out.destroy()
  }

  #drain(): void {
    while (this.#out.readableLength > 0) this.stdout.write(this.#out.read())
    // One read takes all that a FIFO can hold, and a descendant that keeps writing can't prolong it.
    const rest = Buffer.alloc(1024 * 1024)
    try {
      this.stdout.write(rest.subarray(0, readSync(this.#outFd, rest)))
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') this.stdout.destroy(new Error(messageOf(error)))
    }
  }
}
