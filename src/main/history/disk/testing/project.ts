import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { tempFolder, writeFiles } from '../../../testing/temp.ts'
import { Engine } from '../engine.ts'
import { fs } from '../fs.ts'
import { openFolderStore } from '../index.ts'
import { fromBytes, onDisk } from '../paths.ts'
import type { FileChange, FolderStoreOptions, RestoreOptions, Span } from '../types.ts'

export const workerPath = fileURLToPath(new URL('../scan/scan.worker.ts', import.meta.url))

type Files = Record<string, string | Uint8Array>
type Store = Pick<Engine, 'save' | 'planRestore' | 'planRevert' | 'apply'>

/** Everything about a folder that a restore promises to bring back, read without the store. */
export function stateOf(folder: string, path = ''): Record<string, string> {
  const state: Record<string, string> = Object.create(null)
  for (const name of fs.readdirSync(onDisk(folder, path), 'buffer').map(fromBytes)) {
    if (name === '.git') continue
    const child = path ? `${path}/${name}` : name
    const at = onDisk(folder, child)
    const stat = fs.lstatSync(at)
    const bits = (stat.mode & 0o7777).toString(8)
    if (stat.isSymbolicLink()) state[child] = `link ${fs.readlinkSync(at, 'latin1')}`
    else if (stat.isFile()) state[child] = `file ${bits} ${fs.readFileSync(at, 'latin1')}`
    else if (!stat.isDirectory()) state[child] = 'special'
    else Object.assign(state, { [child]: `folder ${bits}` }, stateOf(folder, child))
  }
  return state
}

/** Changes if anything under the folder is so much as touched. */
export const timesOf = (folder: string) =>
  ['', ...fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()].map((path) => {
    const { mtimeNs, ctimeNs, ino } = fs.lstatSync(join(folder, path), { bigint: true })
    return `${path} ${ino} ${mtimeNs} ${ctimeNs}`
  })

export const summary = (changes: FileChange[]) =>
  changes.map(({ path, before, after }) => `${!before ? 'A' : after ? 'M' : 'D'} ${path}`)

export const manyFiles = (count: number, content = (index: number) => `file ${index}\n`) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`d${i % 20}/f${i}.txt`, content(i)]))

export const quietly = { label: 'test', onSafetySaved: () => {} }

export async function applied(store: Store, changes: FileChange[]) {
  const result = await store.apply(changes, quietly)
  if (result.outcome !== 'applied') throw new Error(`Stale: ${result.paths.join()}`)
  return { ...result, span: { before: result.safety.id, after: result.after.id } }
}

/** A folder with its own home and store. `store` runs in this process, which starts far sooner. */
export function project(files: Files = {}, overrides: Partial<FolderStoreOptions> = {}) {
  const home = tempFolder()
  const options = {
    folder: tempFolder(files),
    storeDir: join(tempFolder(), 'store'),
    ...overrides,
    env: { HOME: home, PATH: process.env.PATH, ...overrides.env },
  }
  const { folder, storeDir } = options
  const closing = <S extends { close(): Promise<void> }>(store: S) => {
    onTestFinished(() => store.close())
    return store
  }
  const reopen = () => closing(new Engine({ ...options, workerPath }))
  const store = reopen()
  const env = { HOME: tempFolder(), PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: folder, env, stdio: 'pipe' }).toString()
  const at = (path: string) => join(folder, path)
  return {
    ...{ options, folder, storeDir, home, store, reopen, git, at },
    /** The store as the app gets it, in a process of its own. */
    open: () => closing(openFolderStore(options)),
    write: (more: Files) => writeFiles(folder, more),
    read: (path: string) => fs.readFileSync(at(path), 'utf8'),
    remove: (path: string) => fs.rmSync(at(path), { recursive: true }),
    state: () => stateOf(folder),
    commitAll() {
      git('init', '-q', '-b', 'main')
      git('add', '-A')
      git('commit', '-qm', 'Commit')
    },
    /** The paths in a snapshot, according to stock git. */
    saved: (id: string) =>
      git('--git-dir', storeDir, 'ls-tree', '-rz', '--name-only', id).split('\0').slice(0, -1),
    expectSoundStore: () =>
      expect(git('--git-dir', storeDir, 'fsck', '--strict', '--no-dangling')).toBe(''),
    async restore(id: string, more?: RestoreOptions, through: Store = store) {
      const plan = await through.planRestore(id, more)
      return { plan, ...(await applied(through, plan.changes)) }
    },
    async revert(...spans: Span[]) {
      const plan = await store.planRevert(spans)
      expect(plan.conflicts).toEqual([])
      return { plan, ...(await applied(store, plan.changes)) }
    },
    /** The span around whatever `act` does. */
    async during(act: () => unknown, include?: string[]) {
      const before = (await store.save({ include })).id
      await act()
      return { before, after: (await store.save({ include })).id }
    },
  }
}
