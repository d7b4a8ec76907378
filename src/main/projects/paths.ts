import { isAbsolute, relative, sep } from 'node:path'

/** By spelling alone: links are not followed. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

export const foldersOverlap = (a: string, b: string): boolean => isInside(a, b) || isInside(b, a)

/** Relative if it is in the project, else whole. */
export const displayPath = (folder: string, path: string): string =>
  isInside(folder, path) ? relative(folder, path).replaceAll(sep, '/') || '.' : path
