import { dirname, join } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import { realPath } from '../../approvals/real-path.ts'
import { displayPath, isInside } from '../../projects/paths.ts'
import type { StartOptions } from '../types.ts'
import { clip } from './clip.ts'
import type { Conversation } from './history/conversation.ts'
import { foldersDown, repositoryOf } from '../../project-files/repository.ts'
import { digestOf, readBytes } from '../../project-files/text-file.ts'
import { AGENTS_FILE, instructionPlaces } from './instruction-places.ts'

const MAX_CHARACTERS = 32_000

/** The AGENTS.md files that bear on a folder. They are read afresh each time. */
export class Instructions {
  readonly #folder: string
  readonly #trusted: boolean
  readonly #warn: (title: string, detail: string) => void
  readonly #warned = new Set<string>()

  constructor(
    { folder, trusted }: Pick<StartOptions, 'folder' | 'trusted'>,
    warn: (title: string, detail: string) => void,
  ) {
    this.#folder = folder
    this.#trusted = trusted
    this.#warn = warn
  }

  /** The folder's own, after those above it in its repository. */
  async general(): Promise<string[]> {
    const texts = instructionPlaces(this.#folder).map(({ path }) => this.#read(path))
    return (await Promise.all(texts)).filter(Boolean)
  }

  /** Those between the folder and a file in it, if the model has not yet been given them. */
  async newFor(file: string, conversation: Conversation): Promise<string[]> {
    if (!isInside(this.#folder, dirname(file))) return []
    const fresh = []
    for (const folder of foldersDown(this.#folder, dirname(file)).slice(1)) {
      const path = join(folder, AGENTS_FILE)
      const text = path === file ? '' : await this.#read(path)
      const key = `instructions:${path}`
      if (!text || conversation.seen(key) === digestOf(text)) continue
      await conversation.see(key, digestOf(text))
      fresh.push(text)
    }
    return fresh
  }

  async #read(path: string): Promise<string> {
    if (!this.#trusted) return ''
    const name = displayPath(this.#folder, path)
    try {
      const top = await realPath(repositoryOf(this.#folder) ?? this.#folder)
      const bytes = await readBytes(path)
      if (!bytes) return ''
      // Otherwise a cloned project could have any of the person's files sent to the model.
      if (!isInside(top, await realPath(path))) throw new Error('It links outside the project.')
      const text = clip(bytes.toString().trim(), MAX_CHARACTERS)
      return text && `<instructions from=${JSON.stringify(name)}>\n${text}\n</instructions>`
    } catch (error) {
      if (!this.#warned.has(path)) this.#warn(`${name} was not read`, messageOf(error))
      this.#warned.add(path)
      return ''
    }
  }
}
