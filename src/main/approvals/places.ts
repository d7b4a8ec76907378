import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { isInside } from '../projects/paths.ts'
import type { Place } from './facts.ts'
import { isInstructionFile, TOP_LEVEL_INSTRUCTIONS } from './instruction-files.ts'
import { depthOf, realPath } from './real-path.ts'

/** In all the paths of one call together: enough for some thousands of files. */
const MOST_NAMES = 40_000

/** Tells where paths lead, seen from a thread's folders. Make one for each call: links change. */
export class Places {
  readonly #given: string[]
  readonly #real: string[]
  #linkedInstructions: Promise<string[]> | undefined
  #names = 0

  private constructor(given: string[], real: string[]) {
    this.#given = given
    this.#real = real
  }

  static async of(folders: string[]): Promise<Places> {
    return new Places(folders, await Promise.all(folders.map((path) => realPath(absolute(path)))))
  }

  /** For a path that is only read, so it doesn't matter whether it is guarded. */
  async toRead(path: string): Promise<Place> {
    this.#names += depthOf(path)
    if (this.#names > MOST_NAMES) throw new Error('it names too many files')
    const real = await realPath(absolute(path))
    return { path: real, inside: this.#real.some((root) => isInside(root, real)), guarded: null }
  }

  async toWrite(path: string): Promise<Place> {
    const place = await this.toRead(path)
    const names = [this.#shorten(resolve(path)), this.#shorten(place.path)]
    // Windows ignores dots and spaces at the end of a name.
    if (names.some((name) => /(^|[\\/])\.git[. ]*([\\/]|$)/i.test(name))) {
      return { ...place, guarded: 'git' }
    }
    this.#linkedInstructions ??= this.#findLinkedInstructions()
    const linked = (await this.#linkedInstructions).some((target) => isInside(target, place.path))
    return { ...place, guarded: linked || names.some(isInstructionFile) ? 'instructions' : null }
  }

  /** Drops what lies above the folder, so that a project kept under `.agents/skills` is ordinary. */
  #shorten(path: string): string {
    const folder = [...this.#real, ...this.#given].find((root) => isInside(root, path))
    return folder === undefined ? path : relative(dirname(folder), path)
  }

  /** With CLAUDE.md a link to docs/ai.md, an edit to docs/ai.md changes the instructions. */
  async #findLinkedInstructions(): Promise<string[]> {
    const paths = this.#real.flatMap((root) => TOP_LEVEL_INSTRUCTIONS.map((n) => join(root, n)))
    const targets = await Promise.all(paths.map((path) => realPath(path)))
    return targets.filter((target, index) => target !== paths[index])
  }
}

function absolute(path: string): string {
  if (!isAbsolute(path)) throw new Error(`"${path}" is not a full path`)
  return path
}
