import type { Place } from '../facts.ts'
import type { Places } from '../places.ts'
import { under } from '../real-path.ts'
import { FILE_WRITERS, programName } from './prefix.ts'

/** Says so if any argument, taken as a path, leaves the project or is a guarded file being written. */
export async function reachWarning(
  words: string[],
  folder: string,
  places: Places,
): Promise<string | null> {
  const [program = '', ...args] = words
  const writes = FILE_WRITERS.has(programName(program))
  const paths = ['.', ...args.flatMap(possiblePaths)].filter((path) => path !== '/dev/null')
  const found = await Promise.all(
    [...new Set(paths)].map((path) =>
      writes ? places.toWrite(under(folder, path)) : places.toRead(under(folder, path)),
    ),
  )
  const guarded = found.find((place) => place.guarded)
  return guarded
    ? `This can change ${guarded.path}, which agents or Git act on.`
    : outsideWarning(found)
}

/** The word itself, what follows its `=`, and what follows a flag's letters, as in `-o../x`. */
function possiblePaths(word: string): string[] {
  const attached = /^-\w/.test(word) ? [word.slice(2), word.replace(/^-\w+/, '')] : []
  return [word, word.slice(word.indexOf('=') + 1), ...attached]
}

export function outsideWarning(places: Place[]): string | null {
  const outside = places.find((place) => !place.inside)
  return outside ? `${outside.path} is outside the project.` : null
}
