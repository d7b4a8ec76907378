import { isUtf8 } from 'node:buffer'
import { hash, randomUUID } from 'node:crypto'
import type { Stats } from 'node:fs'
import * as fs from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf } from '../../shared/errors.ts'
import { formatBytes } from '../../shared/format.ts'
import { isAbsent } from '../approvals/real-path.ts'

export const MAX_BYTES = 10_000_000
const BOM = '\ufeff'

export const digestOf = (content: string | Uint8Array): string => hash('sha1', content, 'base64')

const statOf = (path: string): Promise<Stats | null> =>
  fs.stat(path).catch((error: unknown) => {
    if (isAbsent(error)) return null
    throw error
  })

/** Null if there is no such file. */
export async function readBytes(path: string): Promise<Buffer | null> {
  const stats = await statOf(path)
  if (!stats) return null
  if (stats.isDirectory()) throw new Error(`${path} is a folder.`)
  // Reading a pipe or a device may never end.
  if (!stats.isFile()) throw new Error(`${path} is not an ordinary file.`)
  if (stats.size > MAX_BYTES) {
    throw new Error(
      `${path} is over ${formatBytes(MAX_BYTES)}. Use a command such as head or grep.`,
    )
  }
  return fs.readFile(path)
}

/** With its byte-order mark. Throws for what would not survive being written back. */
export function editableText(path: string, bytes: Buffer): string {
  if (bytes.includes(0)) throw new Error(`${path} is a binary file, so it can't be edited.`)
  if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8, so an edit would damage it.`)
  return bytes.toString()
}

/** Gives `text` the line ends that most of `model` has. One that has CRLF of its own is left. */
function withLineEndsOf(model: string, text: string): string {
  const crlf = model.split('\r\n').length - 1
  const usesCrlf = crlf * 2 > model.split('\n').length - 1
  return usesCrlf && !text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text
}

/** New content for a file, with the byte-order mark and line ends that it has now. */
export function inStyleOf(current: string | null, content: string): string {
  const mark = current?.startsWith(BOM) && !content.startsWith(BOM) ? BOM : ''
  return mark + withLineEndsOf(current ?? '', content)
}

export function replaced(text: string, old: string, replacement: string, all: boolean): string {
  // The model is shown LF, whatever the file has.
  const lines = old.split(/\r?\n/).map((line) => RegExp.escape(line))
  const pattern = new RegExp(lines.join('\\r?\\n'), 'g')
  const count = text.match(pattern)?.length ?? 0
  if (count === 0) throw new Error('old_string is not in the file. It must match exactly.')
  if (count > 1 && !all) {
    throw new Error(
      `old_string is in the file ${count} times. Give more of it, or set replace_all.`,
    )
  }
  const usual = withLineEndsOf(text, replacement)
  return text.replace(pattern, (found) =>
    found.includes('\n') ? withLineEndsOf(found, replacement) : usual,
  )
}

let writing: Promise<unknown> = Promise.resolve()

/** Agents and keys run side by side, and none may write between another's check and write. */
export function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
  const done = writing.then(work, work)
  writing = done
  return done
}

/** Unlike a rename, a link never replaces a file that has appeared meanwhile. */
async function create(path: string, draft: string, content: string): Promise<void> {
  await fs.mkdir(dirname(path), { recursive: true })
  await fs.writeFile(draft, content, { flag: 'wx', flush: true })
  await fs.link(draft, path).catch((error: unknown) => {
    if (codeOf(error) === 'EEXIST') throw error
    // Some file systems have no links.
    return fs.writeFile(path, content, { flag: 'wx' })
  })
}

/**
 * `path` has no symbolic links in it. The file keeps its mode, its owner and its other names. With
 * `atomic` it is never written in place, so its other names, wherever they are, keep the old content.
 */
export async function writeText(
  path: string,
  content: string,
  { atomic = false } = {},
): Promise<void> {
  const stats = await statOf(path)
  const draft = join(dirname(path), `.belay-${randomUUID()}.tmp`)
  try {
    if (!stats) return await create(path, draft, content)
    // A rename would get past a read-only file.
    await fs.access(path, fs.constants.W_OK)
    if (stats.nlink > 1 && !atomic) return await fs.writeFile(path, content)
    await fs.writeFile(draft, content, { flag: 'wx', mode: 0o600, flush: true })
    const { uid, gid } = await fs.stat(draft)
    if (uid !== stats.uid || gid !== stats.gid) {
      if (!atomic) return await fs.writeFile(path, content)
      await fs.chown(draft, stats.uid, stats.gid).catch((cause: unknown) => {
        throw new Error(`${path} has another owner, which it would lose.`, { cause })
      })
    }
    await fs.chmod(draft, stats.mode & 0o7777)
    await fs.rename(draft, path)
  } finally {
    await fs.unlink(draft).catch((error: unknown) => {
      if (!isAbsent(error)) throw error
    })
  }
}
