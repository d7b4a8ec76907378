import { spawnSync } from 'node:child_process'
import { codeOf } from '../../../shared/errors.ts'
import type { Subject } from './types.ts'

const MAX_OUTPUT_BYTES = 1_000_000_000
const MAX_BLOB_BYTES = 32_000_000
const BATCH_BYTES = 2 * MAX_BLOB_BYTES
const NO_HISTORY = /not a git repository|bad revision|unknown revision|ambiguous argument/i

/**
 * Runs only plumbing that reads objects, so no index is refreshed and no filter, external diff or
 * textconv runs. It blocks: call it in a worker. Null where there is no git, repository or commit.
 */
function look({ folder, env }: Subject, args: string[], input?: string): Buffer | null {
  const own = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_)/i.test(name))
  const { error, status, stdout, stderr } = spawnSync(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args],
    {
      cwd: folder,
      env: { ...Object.fromEntries(own), GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' },
      input,
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    },
  )
  if (codeOf(error) === 'ENOENT') return null
  if (error) throw error
  if (status === 0) return stdout
  const message = stderr.toString().trim()
  if (message === '' || NO_HISTORY.test(message)) return null
  throw new Error(message)
}

/** The last commit before a thread began, seen from the thread's folder. */
export class EarlierCommit {
  readonly id: string
  readonly #subject: Subject
  readonly #blobs = new Map<string, { oid: string; size: number }>()
  readonly #checksOutCrlf: boolean

  private constructor(subject: Subject, id: string) {
    this.id = id
    this.#subject = subject
    const listing = look(subject, ['ls-tree', '-r', '-l', '-z', id])?.toString() ?? ''
    for (const [, oid = '', size, path = ''] of listing.matchAll(/ blob (\w+) +(\d+)\t([^\0]+)/g)) {
      this.#blobs.set(path, { oid, size: Number(size) })
    }
    const autocrlf = look(subject, ['config', '--get', 'core.autocrlf'])
    this.#checksOutCrlf = autocrlf?.toString().trim() === 'true'
  }

  static before(subject: Subject, at: number): EarlierCommit | null {
    const before = `--before=@${Math.floor(at / 1000)} +0000`
    const found = look(subject, ['rev-list', '-1', '--first-parent', before, 'HEAD', '--'])
    const id = found?.toString().trim()
    const commit = id ? new EarlierCommit(subject, id) : null
    // A repository further up that tracks nothing here says nothing about this folder.
    return commit && commit.#blobs.size > 0 ? commit : null
  }

  paths(): Iterable<string> {
    return this.#blobs.keys()
  }

  /** What the commit holds at each path: null for no file, undefined for one too large to read. */
  *contents(paths: string[]): Generator<[string, Buffer | null | undefined]> {
    const readable: string[] = []
    for (const path of paths) {
      const blob = this.#blobs.get(path)
      if (blob && blob.size <= MAX_BLOB_BYTES) readable.push(path)
      else yield [path, blob ? undefined : null]
    }
    while (readable.length > 0) yield* this.#read(this.#takeBatch(readable))
  }

  /** Git would have given a text file CRLF line ends on checking it out. */
  asCheckedOut(content: Buffer, present: Buffer | null | undefined): Buffer {
    const converts = this.#checksOutCrlf && present?.includes('\r\n') && !content.includes(0)
    return converts
      ? Buffer.from(content.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1')
      : content
  }

  #takeBatch(paths: string[]): string[] {
    let bytes = 0
    const end = paths.findIndex((path) => (bytes += this.#blobs.get(path)?.size ?? 0) > BATCH_BYTES)
    return paths.splice(0, end < 0 ? paths.length : end)
  }

  *#read(paths: string[]): Generator<[string, Buffer | undefined]> {
    const input = paths.map((path) => `${this.#blobs.get(path)?.oid}\n`).join('')
    const output = look(this.#subject, ['cat-file', '--batch'], input) ?? Buffer.alloc(0)
    let at = 0
    for (const path of paths) {
      const start = output.indexOf('\n', at) + 1
      const size = /^\w+ blob (\d+)/.exec(output.toString('latin1', at, start))?.[1]
      yield [path, size === undefined ? undefined : output.subarray(start, start + Number(size))]
      at = size === undefined ? start : start + Number(size) + 1
    }
  }
}
