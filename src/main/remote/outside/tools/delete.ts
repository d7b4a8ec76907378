import { randomUUID } from 'node:crypto'
import { lstat, readdir, rmdir, unlink } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { plural } from '../../../../shared/format.ts'
import { isAbsent } from '../../../approvals/real-path.ts'
import type { Work } from '../../../history/works.ts'
import { readBytes } from '../../../project-files/text-file.ts'
import { carryOutChange, Overtaken, saveOrRefuse } from '../changing.ts'
import type { Proposal } from '../confirmations.ts'
import { holdingToEdit, refuseIfUncovered } from '../holding.ts'
import { Reach, type Place } from '../reach.ts'
import type { ProjectCall } from '../types.ts'
import { versionOf } from './read.ts'
import { defineProjectTool, pathField, requireAccess, type Answer } from './tool.ts'

const MAX_ENTRIES = 5000
const MAX_LISTED = 200

const output = {
  path: z.string(),
  permanent: z.boolean(),
  count: z.int(),
  files: z.array(z.string()),
}
type Deleted = Answer<z.infer<z.ZodObject<typeof output>>>

interface Item extends Place {
  isFolder: boolean
  /** Differs once it has been changed. */
  stamp: string
}

/** All that would go, each folder after what it holds. */
interface Doomed {
  name: string
  isFolder: boolean
  items: Item[]
}

interface Wanted {
  path: string
  version?: string
  permanent: boolean
}

async function survey({ path, version }: Wanted, call: ProjectCall): Promise<Doomed> {
  const reach = await Reach.of(call)
  const top = await reach.entry(path)
  if (!top.name) throw new Error("The project's own folder can't be deleted.")
  const items: Item[] = []
  const visit = async (real: string): Promise<boolean> => {
    const place = reach.placeOf(real)
    const refusal = reach.refusal(real)
    if (refusal) throw new Error(`${place.name} ${refusal}, so ${top.name} can't be deleted.`)
    if (items.length >= MAX_ENTRIES) {
      throw new Error(`${top.name} holds over ${plural(MAX_ENTRIES, 'file')}. Delete it in parts.`)
    }
    const stats = await lstat(real, { bigint: true }).catch((cause: unknown) => {
      throw isAbsent(cause) ? new Error(`There is no file ${place.name}.`, { cause }) : cause
    })
    const isFolder = stats.isDirectory()
    for (const name of isFolder ? (await readdir(real)).sort() : []) await visit(join(real, name))
    const stamp = isFolder ? '' : `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`
    items.push({ ...place, isFolder, stamp })
    return isFolder
  }
  const isFolder = await visit(top.real)
  if (version !== undefined && version !== versionOf((await readBytes(top.real)) ?? '')) {
    throw new Error(`That version is out of date: ${top.name} has changed since. Read it again.`)
  }
  return { name: isFolder ? `${top.name}/` : top.name, isFolder, items }
}

const isSame = (a: Doomed, b: Doomed): boolean => JSON.stringify(a) === JSON.stringify(b)

async function remove(
  wanted: Wanted,
  doomed: Doomed,
  call: ProjectCall,
  work: Work,
): Promise<Deleted> {
  const { name, isFolder, items } = doomed
  const { permanent } = wanted
  const files = items.flatMap((item) => (item.isFolder ? [] : item.name))
  const write = async (): Promise<void> => {
    if (!isSame(doomed, await survey({ ...wanted, version: undefined }, call))) {
      throw new Overtaken(`${name} changed just now, so nothing was deleted.`)
    }
    call.signal.throwIfAborted()
    // One by one, so that a file which appears meanwhile, and so is not saved, stays.
    for (const item of items) await (item.isFolder ? rmdir : unlink)(item.real)
  }
  const label = `Before ${call.key.name} deleted ${name}${permanent ? ' for good' : ''}`
  await carryOutChange(
    call,
    {
      ...{ verb: permanent ? 'Deleted for good' : 'Deleted', object: name, write },
      existing: items.map((item) => item.name),
      safetyLabel: permanent || isFolder ? label : undefined,
      toTrash: !permanent,
    },
    work,
  )
  const what = isFolder ? `${name} (${plural(files.length, 'file')})` : name
  const moved =
    files.length > 0
      ? `Moved ${what} to the Trash.`
      : `Deleted ${name}. It held no files, so it is not in the Trash.`
  return {
    data: { path: name, permanent, count: files.length, files: files.slice(0, MAX_LISTED) },
    text: permanent ? `Deleted ${what} for good.` : moved,
  }
}

async function propose(wanted: Wanted, call: ProjectCall): Promise<Proposal<Deleted>> {
  const { history, project, signal } = call
  const doomed = await survey(wanted, call)
  const folder = await history.folders.covered(project.id)
  const existing = doomed.items.map(({ name }) => name)
  const list = await history.works.run({ label: 'Comparing', signal }, (work) =>
    folder.exclusively(async () => {
      const { snapshot, entries } = await saveOrRefuse(
        folder,
        { existing },
        { ...work, quick: false },
      )
      const all = existing.map((path, index) => ({
        path,
        before: entries[index] ?? null,
        after: null,
      }))
      const files = all.filter(({ before }) => before?.kind !== 'folder')
      return history.lists.show(project.id, files.length > 0 ? files : all, snapshot.id)
    }),
  )
  return {
    preview: { type: 'delete', id: randomUUID(), ...list },
    carryOut: () =>
      holdingToEdit(call, async (work) =>
        isSame(doomed, await survey(wanted, call))
          ? { result: await remove(wanted, doomed, call, work), problems: [] }
          : 'stale',
      ),
  }
}

export const deleteFile = defineProjectTool({
  name: 'delete_file',
  title: 'Delete a file or folder',
  description:
    "Moves a file, or a folder with all that it holds, to the project's Trash, from which restore_from_trash brings it back.",
  access: 'edit',
  destructive: true,
  input: {
    path: pathField,
    version: z
      .string()
      .optional()
      .describe('From read_file. If the file has changed since, it stays'),
    permanent: z
      .boolean()
      .default(false)
      .describe(
        'Keep it out of the Trash. Needs full access, and waits for the user to confirm it in Belay',
      ),
  },
  output,
  async run(wanted, call) {
    if (!wanted.permanent) {
      return holdingToEdit(call, async (work) =>
        remove(wanted, await survey(wanted, call), call, work),
      )
    }
    const { key, project, confirmations, signal } = call
    requireAccess(key, 'full', 'Deleting for good')
    refuseIfUncovered(call)
    // The person is not asked about what would be refused anyway.
    await propose(wanted, call)
    const title = `Delete ${(await survey(wanted, call)).name} for good`
    call.waitFor('Waiting for the user to confirm this in Belay')
    const about = { type: 'delete', title, keyName: key.name, projectId: project.id } as const
    return confirmations.ask({ ...about, propose: () => propose(wanted, call) }, signal)
  },
})
