import { globSync } from 'node:fs'
import { basename, extname, join, matchesGlob, resolve, sep } from 'node:path'
import { displayPath, isInside } from '../../projects/paths.ts'
import type { FileUse, Named } from '../shell/file-uses.ts'
import { statIfReachable } from './present.ts'

export interface FileOperation {
  type: 'read' | 'write' | 'delete'
  path: string
}

const isFolder = (path: string): boolean => statIfReachable(path)?.isDirectory() === true

function filesAt(path: string): string[] {
  if (!isFolder(path)) return [path]
  const exclude = (inner: string): boolean => ['.git', 'node_modules'].includes(basename(inner))
  // A glob passes over folders that can't be read.
  return globSync('{*,.*}', { cwd: path, exclude }).flatMap((name) => filesAt(join(path, name)))
}

/** Whether deleting `pattern` takes a file with it. Matching a glob is slow, so its fixed parts go first. */
function deletedBy(pattern: string, glob: boolean): (file: string) => boolean {
  if (!glob) return (file) => file.startsWith(`${pattern}/`)
  const fixed = pattern.split(/\[[^\]]*\]|[*?]/)
  return (file) =>
    file.startsWith(fixed[0] ?? '') &&
    fixed.every((part) => file.includes(part)) &&
    (matchesGlob(file, pattern) || matchesGlob(file, `${pattern}/**`))
}

/** `cp a b` gives `b/a` if `b` was a folder by then, which can only be judged from how things are now. */
function copyTarget({ from, to, intoFolder }: Extract<FileUse, { type: 'copy' }>): Named {
  const inner = join(to.path, basename(from.path))
  const isInto =
    intoFolder || (isFolder(to.path) && (extname(inner) !== '' || statIfReachable(inner) !== null))
  return isInto ? { path: inner, glob: from.glob } : to
}

/**
 * The project's files that a command's words stand for. `earlier` lists the files known to have
 * existed, since a deleted folder or pattern can no longer be looked into.
 */
export function filesUsed(
  use: FileUse,
  folder: string,
  earlier: () => Iterable<string>,
): FileOperation[] {
  const type = use.type === 'copy' ? 'write' : use.type
  const { path, glob } = use.type === 'copy' ? copyTarget(use) : use.name
  if (!isInside(folder, path)) return []
  const pattern = displayPath(folder, path)
  let paths: string[]
  if (type === 'delete') {
    const within = [...new Set(Iterator.from(earlier()).filter(deletedBy(pattern, glob)))]
    paths = within.length > 0 || glob || isFolder(path) ? within : [pattern]
  } else {
    const found = glob
      ? globSync(pattern, { cwd: folder }).map((one) => resolve(folder, one))
      : [path]
    paths = found
      .flatMap((one) => (use.type === 'copy' ? filesAt(one) : isFolder(one) ? [] : one))
      .filter((one) => !one.split(sep).includes('.git'))
      .map((one) => displayPath(folder, one))
  }
  return paths.map((one) => ({ type, path: one }))
}
