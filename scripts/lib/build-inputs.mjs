import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './run.mjs'

const FOLDERS = ['src', 'resources', join('scripts', 'vite')]
const FILES = [
  'package.json',
  'package-lock.json',
  'electron.vite.config.ts',
  ...['', '.base', '.node', '.preload', '.web'].map((part) => `tsconfig${part}.json`),
]

/** A digest of all that a build is made from. */
export function digestOfInputs() {
  const below = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) =>
      join(folder, path),
    ),
  )
  const hash = createHash('sha256')
  for (const path of [...FILES, ...below.toSorted()]) {
    if (!statSync(join(root, path), { throwIfNoEntry: false })?.isFile()) continue
    const content = readFileSync(join(root, path))
    hash.update(`${path}\0${content.length}\0`).update(content)
  }
  return hash.digest('hex')
}
