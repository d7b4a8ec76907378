import { isAbsolute, relative, sep } from 'node:path'

const leadsInside = (way: string): boolean =>
  way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)

/** By spelling alone: links are not followed. A folder is inside itself. */
export const isInside = (folder: string, path: string): boolean =>
  leadsInside(relative(folder, path))

export const foldersOverlap = (a: string, b: string): boolean => isInside(a, b) || isInside(b, a)

/** Relative if it is in the project, else whole. */
export function displayPath(folder: string, path: string): string {
  const way = relative(folder, path)
  return leadsInside(way) ? way.replaceAll(sep, '/') || '.' : path
}
