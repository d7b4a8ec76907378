import { readlink, realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, sep } from 'node:path'
import { codeOf, hasCode, isMissing } from '../../shared/errors.ts'

const MAX_LINKS = 40
/** Each name of a missing path takes a look-up of its own. */
export const MAX_DEPTH = 500

/** For a path that an agent made up, which may also be too long to exist. */
export const isAbsent = (error: unknown): boolean =>
  isMissing(error) || hasCode(error, 'ENAMETOOLONG')

/** Joins without tidying: after a link, `..` leads to the parent of the link's target. */
export function under(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}${folder.endsWith(sep) ? '' : sep}${path}`
}

export const depthOf = (path: string): number => path.split(sep === '/' ? sep : /[\\/]/).length

/** Where an absolute path leads, even if its end doesn't exist yet or is a dangling link. */
export async function realPath(path: string, links = { left: MAX_LINKS }): Promise<string> {
  if (depthOf(path) > MAX_DEPTH) throw new Error(`a path is over ${MAX_DEPTH} folders deep`)
  try {
    return await realpath(path)
  } catch (error) {
    if (!isAbsent(error) || dirname(path) === path) throw error
  }
  const parent = await realPath(dirname(path), links)
  const entry = join(parent, basename(path))
  const target = await readlink(entry).catch((error: unknown) => {
    if (isAbsent(error) || codeOf(error) === 'EINVAL') return null
    throw error
  })
  if (target === null) return entry
  if (--links.left < 0) throw new Error(`${path} leads through too many links`)
  return realPath(under(parent, target), links)
}
