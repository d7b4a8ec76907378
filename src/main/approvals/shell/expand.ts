import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { depthOf, isAbsent, MAX_DEPTH, under } from '../real-path.ts'
import type { Word } from './parse.ts'

const MOST_MATCHES = 2000
const MOST_EXPANDED = 10_000

/**
 * The words as the program may get them, erring towards more: a glob gives itself, then every name
 * it could match. Null where a match could pass for a flag, or there are too many to check.
 */
export async function expandWords(words: Word[], cwd: string): Promise<string[] | null> {
  const expanded: string[] = []
  for (const { value, home, glob } of words) {
    const text = home ? homedir() + value.slice(1) : value
    const matches = glob ? await possibleMatches(text, cwd) : []
    if (!matches || matches.some((match) => match.startsWith('-'))) return null
    expanded.push(text, ...matches.filter((match) => match !== text))
    if (expanded.length > MOST_EXPANDED) return null
  }
  return expanded
}

async function possibleMatches(pattern: string, cwd: string): Promise<string[] | null> {
  if (depthOf(pattern) > MAX_DEPTH) return null
  let paths = ['']
  for (const [index, segment] of pattern.split('/').entries()) {
    const next: string[] = []
    for (const path of paths) {
      const folder = index === 0 ? '' : `${path}/`
      const names = /[*?[]/.test(segment) ? await namesLike(segment, under(cwd, folder)) : [segment]
      // A name that isn't UTF-8 can't be looked up again, so nobody knows where it leads.
      if (next.length + names.length > MOST_MATCHES || names.join().includes('\uFFFD')) return null
      next.push(...names.map((name) => folder + name))
    }
    paths = next
  }
  return paths
}

/** Compares only the text before the first wildcard and after the last, so no shell matches more. */
async function namesLike(segment: string, folder: string): Promise<string[]> {
  const fixed = fold(segment).split(/[*?[\]]/)
  const [start = '', end = ''] = [fixed[0], fixed.at(-1)]
  const names = await readdir(folder).catch((error: unknown) => {
    if (isAbsent(error)) return []
    throw error
  })
  // Older shells match `.*` with `..`.
  return [...names, '..'].filter(
    (name) =>
      (start.startsWith('.') || !name.startsWith('.')) &&
      fold(name).startsWith(start) &&
      fold(name).endsWith(end),
  )
}

const fold = (name: string): string => name.normalize().toLowerCase()
