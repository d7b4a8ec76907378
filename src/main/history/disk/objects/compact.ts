import { join } from 'node:path'
import { fs, removeFile, statOrNull, syncFolder, unlessMissing } from '../fs.ts'
import type { Git } from '../git.ts'
import type { SnapshotId } from '../types.ts'
import { decodeCommit, decodeTree, MODE } from './format.ts'
import type { ObjectStore } from './object-store.ts'
import { PACK_BYTES, PackWriter } from './pack-writer.ts'
import { SNAPSHOT_REFS } from './store-dir.ts'

/** A pack this large with nothing to drop isn't worth rewriting. */
const SETTLED_PACK_BYTES = 4 * 1024 * 1024

/** Each object that is still needed, with a name by which git finds its other versions. */
export type LiveObjects = Map<string, string>

export function findLive(objects: ObjectStore, snapshots: SnapshotId[]): LiveObjects {
  const live: LiveObjects = new Map()
  const addTree = (tree: string, treeName: string): void => {
    if (live.has(tree)) return
    live.set(tree, treeName)
    for (const { mode, name, oid } of decodeTree(objects.read(tree))) {
      if (mode === MODE.tree) addTree(oid, name)
      else live.set(oid, name)
    }
  }
  const addCommit = (commit: string): void => {
    const { tree, parent } = decodeCommit(objects.read(commit))
    live.set(commit, '')
    addTree(tree, '')
    if (parent && !live.has(parent)) addCommit(parent)
  }
  snapshots.forEach(addCommit)
  return live
}

async function keepOnlyRefs({ dir }: ObjectStore, kept: SnapshotId[]): Promise<void> {
  const lines = kept.toSorted().map((id) => `${id} ${SNAPSHOT_REFS}/${id}\n`)
  await dir.write(join(dir.root, 'packed-refs'), lines.join(''))
  for (const name of fs.readdirSync(dir.refs)) removeFile(join(dir.refs, name))
  await syncFolder(dir.refs)
  for (const id of unlessMissing(() => fs.readdirSync(dir.setAside)) ?? []) {
    if (!kept.includes(id)) fs.rmSync(join(dir.setAside, id), { recursive: true })
  }
}

/** Git stores versions as differences, which is far smaller. Null if it can't do the job. */
async function packWithGit(
  { dir }: ObjectStore,
  wanted: [string, string][],
  git: Git,
): Promise<string[] | null> {
  const base = join(dir.packs, 'pack')
  const input = wanted.map(([oid, name]) => `${oid} ${name.replaceAll('\n', ' ')}\n`).join('')
  const args = ['pack-objects', '-q', '--delta-base-offset', '--threads=1', '--window-memory=256m']
  const result = await git.inStore(dir.root, [...args, base], { input })
  if (result?.status !== 0) return null
  await syncFolder(dir.packs)
  return result.stdout.split('\n').flatMap((name) => (name ? [`${base}-${name}`] : []))
}

async function packWhole(objects: ObjectStore, wanted: [string, string][]): Promise<string[]> {
  const stems: (string | null)[] = []
  let pack = new PackWriter()
  let bytes = 0
  for (const [oid] of wanted) {
    const object = objects.readObject(oid)
    pack.add(oid, object)
    if ((bytes += object.content.length) < PACK_BYTES) continue
    stems.push(await pack.write(objects.dir))
    pack = new PackWriter()
    bytes = 0
  }
  return [...stems, await pack.write(objects.dir)].filter((stem) => stem !== null)
}

/** Old copies go only after the new pack is durable and seen to hold every one still needed. */
export async function compact(
  objects: ObjectStore,
  kept: SnapshotId[],
  live: LiveObjects,
  git: Git,
): Promise<void> {
  await keepOnlyRefs(objects, kept)
  const loose = objects.looseOids()
  // A loose copy of a packed object is there because the packed one is damaged.
  const settled = objects.packs.filter(
    (pack) =>
      pack.count > 0 &&
      (statOrNull(`${pack.stem}.pack`)?.size ?? 0) >= SETTLED_PACK_BYTES &&
      pack.oids().every((oid) => live.has(oid)) &&
      !loose.some((oid) => pack.has(oid)),
  )
  const wanted = [...live].filter(([oid]) => !settled.some((pack) => pack.has(oid)))
  const written =
    (wanted.length > 0 ? await packWithGit(objects, wanted, git) : null) ??
    (await packWhole(objects, wanted))
  objects.findPacks()
  const fresh = objects.packs.filter((pack) => written.includes(pack.stem))
  if (!wanted.every(([oid]) => fresh.some((pack) => pack.has(oid)))) {
    throw new Error('The new pack is incomplete, so the old copies were kept.')
  }
  for (const oid of loose) removeFile(objects.loosePath(oid))
  for (const start of new Set(loose.map((oid) => join(objects.dir.objects, oid.slice(0, 2))))) {
    if (fs.readdirSync(start).length === 0) fs.rmdirSync(start)
  }
  for (const pack of objects.packs) {
    if (settled.includes(pack) || fresh.includes(pack)) continue
    for (const ending of ['idx', 'pack', 'rev']) removeFile(`${pack.stem}.${ending}`)
  }
  objects.findPacks()
}
