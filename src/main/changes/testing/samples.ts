import { chmodSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { FileGroup } from '../../../shared/changes.ts'
import { writeFiles } from '../../testing/repository.ts'

export const PERSON = '[user]\n\tname = Shop Owner\n\temail = owner@example.invalid\n'

/** Numbered lines, some of them replaced. */
export const lines = (count: number, edits: Record<number, string> = {}, end = '\n') =>
  Array.from({ length: count }, (_, at) => (edits[at + 1] ?? `line ${at + 1}`) + end).join('')

/** "unstaged modified a.txt" for each file. */
export const summarise = (groups: FileGroup[]) =>
  groups.flatMap(({ name, files }) => files.map(({ change, path }) => `${name} ${change} ${path}`))

/** The bytes and times of everything below a folder. */
export function stampsOf(folder: string) {
  return ['', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })].sort().map((path) => {
    const stat = lstatSync(join(folder, path), { bigint: true })
    const bytes = stat.isFile() && readFileSync(join(folder, path), 'latin1')
    return [path, stat.mtimeNs, stat.ctimeNs, bytes]
  })
}

export function writeScript(folder: string, path: string, script: string) {
  writeFiles(folder, { [path]: `#!/bin/sh\n${script}\n` })
  chmodSync(join(folder, path), 0o755)
  return join(folder, path)
}
