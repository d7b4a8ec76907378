import { watch, type FSWatcher } from 'node:fs'
import { open, type FileHandle } from 'node:fs/promises'
import { StringDecoder } from 'node:string_decoder'
import { formatBytes } from '../../../shared/format.ts'

const READ_SIZE = 256 * 1024
/** A runaway command must not fill the disk a second time. */
const MAX_BYTES = 100_000_000

/** Follows a file that a command writes to. It reads on after the file is deleted. */
export class FileTail {
  readonly #file: FileHandle
  readonly #onText: (text: string) => void
  readonly #decoder = new StringDecoder('utf8')
  #watcher: FSWatcher | undefined
  #reading = Promise.resolve()
  #readQueued = false
  #offset = 0

  private constructor(file: FileHandle, onText: (text: string) => void) {
    this.#file = file
    this.#onText = onText
  }

  static async open(path: string, onText: (text: string) => void): Promise<FileTail> {
    const tail = new FileTail(await open(path), onText)
    try {
      tail.#watcher = watch(path, () => tail.#queueRead()).on('error', () => tail.#queueRead())
    } catch {
      // The command has already ended, or the system is out of watches: `close` reads the rest.
    }
    tail.#queueRead()
    return tail
  }

  /** Reads what is left. */
  async close(): Promise<void> {
    this.#watcher?.close()
    this.#queueRead()
    await this.#reading
    this.#onText(this.#decoder.end())
    await this.#file.close()
  }

  #queueRead(): void {
    if (this.#readQueued) return
    this.#readQueued = true
    this.#reading = this.#reading
      .then(() => this.#readToEnd())
      .catch((error: unknown) => this.#onText(`\n[The rest can't be read: ${String(error)}]\n`))
  }

  async #readToEnd(): Promise<void> {
    this.#readQueued = false
    const buffer = Buffer.allocUnsafe(READ_SIZE)
    while (this.#offset < MAX_BYTES) {
      const { bytesRead } = await this.#file.read(buffer, 0, READ_SIZE, this.#offset)
      if (bytesRead === 0) return
      this.#offset += bytesRead
      this.#onText(this.#decoder.write(buffer.subarray(0, bytesRead)))
      if (this.#offset >= MAX_BYTES) {
        this.#onText(`\n[Output past ${formatBytes(MAX_BYTES)} is not kept.]\n`)
      }
    }
  }
}
