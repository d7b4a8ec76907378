import { join } from 'node:path'
import { z } from 'zod'
import { listSome, type TrashedFile } from '../../../../shared/history.ts'
import { realPath } from '../../../approvals/real-path.ts'
import { lstatOrNull } from '../../../history/disk/fs.ts'
import * as trash from '../../../history/trash.ts'
import type { Work } from '../../../history/works.ts'
import { beginEditing, flaggingInstructions } from '../changing.ts'
import { holdingToEdit } from '../holding.ts'
import { Reach } from '../reach.ts'
import type { ProjectCall } from '../types.ts'
import { defineProjectTool, pathField } from './tool.ts'

const MAX_LISTED = 500

async function trashOf(call: ProjectCall, reach: Reach, work: Work): Promise<TrashedFile[]> {
  const { files } = await trash.listTrash(call.history, call.project.id, work)
  return files.filter(({ path }) => !reach.refusal(join(reach.root, path)))
}

export const listTrash = defineProjectTool({
  name: 'list_trash',
  title: 'List the Trash',
  description:
    'Lists the files that agents have deleted and that can be brought back, newest first.',
  access: 'read',
  input: {},
  output: {
    files: z.array(z.object({ path: z.string(), trash_id: z.string(), deleted_at: z.string() })),
    truncated: z.boolean(),
  },
  async run(_, call) {
    const reach = await Reach.of(call)
    const options = { label: 'Reading the Trash', signal: call.signal }
    const all = await call.history.works.run(options, (work) => trashOf(call, reach, work))
    const files = all.slice(0, MAX_LISTED).map(({ path, trashId, at }) => ({
      ...{ path, trash_id: trashId },
      deleted_at: new Date(at).toISOString(),
    }))
    const lines = files.map(
      (file) => `${file.path} (${file.deleted_at}, trash_id ${file.trash_id})`,
    )
    if (all.length > files.length) lines.push(`[${all.length - files.length} more]`)
    return {
      data: { files, truncated: all.length > files.length },
      text: lines.join('\n') || 'The Trash is empty.',
    }
  },
})

export const restoreFromTrash = defineProjectTool({
  name: 'restore_from_trash',
  title: 'Restore from the Trash',
  description:
    'Brings a deleted file back to its place, or all the deleted files of a folder. It never replaces a file that is there.',
  access: 'edit',
  input: {
    path: pathField,
    trash_id: z
      .string()
      .optional()
      .describe('From list_trash, for an older copy. Default: the newest'),
  },
  output: { count: z.int(), files: z.array(z.string()) },
  run: ({ path, trash_id: wantedId }, call) =>
    holdingToEdit(call, async (work) => {
      const { history, project, key } = call
      const reach = await Reach.of(call)
      const { name } = await reach.entry(path)
      const matching = (await trashOf(call, reach, work)).filter(
        (file) =>
          `${file.path}/`.startsWith(`${name}/`) && file.trashId === (wantedId ?? file.trashId),
      )
      if (matching.length === 0) throw new Error(`${path} is not in the Trash.`)
      const picked = matching.filter((file) => !lstatOrNull(join(reach.root, file.path)))
      if (picked.length === 0) {
        throw new Error(`${name} is there again. Delete it first, to have the one in the Trash.`)
      }
      const files = [...new Set(picked.map((file) => file.path))]
      for (const file of files) {
        const whole = join(reach.root, file)
        if ((await realPath(whole)) !== whole) throw new Error(`A link is in the way of ${file}.`)
      }
      await beginEditing(call, work)
      const result = await flaggingInstructions(call, files, () =>
        trash.bringBack(history, project.id, picked, work, key.name),
      )
      if (result.outcome === 'unrecorded') {
        throw new Error(`The files are back, but Belay could not record that. ${result.cause}`)
      }
      if (result.outcome !== 'done') throw new Error('The folder changed just now. Try again.')
      return {
        data: { count: files.length, files: files.slice(0, MAX_LISTED) },
        text: `Restored ${listSome(files, 20)} from the Trash.`,
      }
    }),
})
