import { z } from 'zod'
import { fileDiff, lineCounts } from '../diff.ts'
import * as history from '../history.ts'
import { id } from '../workspace.ts'
import { call } from './define.ts'

const project = { projectId: id }
const index = z.number().int().min(0)
const name = z.string().trim().min(1).max(200)
/** Chosen by the caller, to follow the work's progress and to cancel it. */
const work = { workId: id.optional() }
const confirmed = z.boolean().default(false)
const trashed = z.array(z.object({ trashId: id, path: z.string() })).min(1)

export const historyCalls = {
  /** Saves the files and the app's database. `problems` names a database that couldn't be saved. */
  'checkpoints.save': call(
    { ...project, ...work, name: name.optional() },
    z.object({ id, problems: z.array(z.string()) }),
  ),
  /** Newest first. Those around single actions are left out, unless named. */
  'checkpoints.list': call(project, z.array(history.checkpoint)),
  'checkpoints.name': call({ checkpointId: id, name: name.nullable() }),
  /** What changed from one checkpoint to another, or with no `toId` to the folder as it is now. */
  'checkpoints.compare': call({ ...work, fromId: id, toId: id.optional() }, history.fileList),

  'changes.lines': call(
    { listId: id, from: index, limit: index.max(500) },
    z.array(lineCounts.nullable()),
  ),
  'changes.diff': call({ listId: id, index }, fileDiff),

  'restore.preview': call({ ...work, target: history.restoreTarget }, history.restorePreview),
  /** Stops every thread that is working in the folder, and their background commands. */
  'restore.stopThreads': call(project),
  /** `files` are indexes into the preview's, and `databases` are keys. */
  'restore.confirm': call(
    {
      ...work,
      previewId: id,
      scope: history.restoreScope,
      files: z.array(index),
      databases: z.array(z.string()),
    },
    history.restoreOutcome,
  ),

  /** Agents' edits, newest first. */
  'edits.list': call(
    { ...project, limit: index.min(1) },
    z.object({ edits: z.array(history.edit), more: z.boolean() }),
  ),
  /** `edit` is null if the action changed nothing, or has dropped out of history. */
  'edits.ofAction': call(
    { itemId: id },
    z.object({
      edit: history.edit.nullable(),
      list: history.fileList,
      /** Files that it named, and that checkpoints don't cover. */
      outside: z.array(z.string()),
    }),
  ),
  'edits.hasUnseen': call(project, z.boolean()),
  /** Marks this edit and all before it. */
  'edits.markSeen': call({ ...project, throughId: id }),
  'edits.setReverted': call(
    { target: history.revertTarget, reverted: z.boolean(), confirmed },
    history.revertOutcome,
  ),
  /** One step of undo or redo, among a thread's edits or all of a project's. */
  'edits.step': call(
    {
      within: z.union([z.object({ threadId: id }), z.object(project)]),
      direction: z.enum(['undo', 'redo']),
      confirmed,
    },
    history.revertOutcome,
  ),

  /** `change` is what bringing a file back would do. */
  'trash.list': call(project, z.object({ listId: id, files: z.array(history.trashedFile) })),
  'trash.bringBack': call({ ...project, files: trashed }, history.restoreOutcome),
  'trash.delete': call({ ...project, files: trashed }),

  /** In bytes. */
  'history.size': call(project, z.object({ files: z.number(), databases: z.number() })),
  'history.databases': call(
    project,
    z.object({
      databases: z.array(z.object({ key: z.string(), label: z.string(), local: z.boolean() })),
      notCovered: z.array(z.object({ label: z.string(), reason: z.string() })),
    }),
  ),
  'history.cancel': call({ workId: id }),
}

export const historyEvents = {
  /** The project's checkpoints, edits or Trash have changed. */
  'history.changed': z.object(project),
  'history.edit': history.edit,
  'history.progress': history.workProgress,
  /** Sent only for work whose progress was. */
  'history.workEnded': z.object({ workId: id }),
}
