import { z } from 'zod'
import { planRestore } from '../../../history/going-back/preview.ts'
import { restore } from '../../../history/going-back/restore.ts'
import { saveCheckpoint as save } from '../../../history/saving.ts'
import { quote } from '../../../history/wording.ts'
import { flaggingInstructions } from '../changing.ts'
import type { Proposal } from '../confirmations.ts'
import { holdingAlone, holdingToEdit, refuseIfUncovered } from '../holding.ts'
import type { ProjectCall } from '../types.ts'
import { defineProjectTool, type Answer } from './tool.ts'

const MAX_LISTED = 200

export const listCheckpoints = defineProjectTool({
  name: 'list_checkpoints',
  title: 'List checkpoints',
  description: "Lists the saved states of the project's folder, newest first.",
  access: 'read',
  input: { limit: z.int().min(1).max(1000).default(50) },
  output: {
    checkpoints: z.array(
      z.object({
        ...{ id: z.string(), name: z.string().nullable(), label: z.string(), kind: z.string() },
        ...{ saved_at: z.string(), has_database: z.boolean() },
      }),
    ),
    truncated: z.boolean(),
  },
  run({ limit }, { history, project }) {
    const all = history.checkpoints.list(project.id)
    const checkpoints = all.slice(0, limit).map(({ id, name, label, kind, at, hasDatabase }) => ({
      ...{ id, name, label, kind },
      ...{ saved_at: new Date(at).toISOString(), has_database: hasDatabase },
    }))
    const lines = checkpoints.map((one) => `${one.id}  ${one.saved_at}  ${one.name ?? one.label}`)
    if (all.length > limit) lines.push(`[${all.length - limit} more]`)
    return {
      data: { checkpoints, truncated: all.length > limit },
      text: lines.join('\n') || 'There are no checkpoints yet.',
    }
  },
})

export const saveCheckpoint = defineProjectTool({
  name: 'save_checkpoint',
  title: 'Save a checkpoint',
  description:
    "Saves the project's files and its app's database, so that they can be put back later.",
  access: 'edit',
  input: {
    name: z.string().trim().min(1).max(200).optional().describe('A named checkpoint never expires'),
  },
  output: { id: z.string(), problems: z.array(z.string()) },
  async run({ name }, call) {
    const { history, project, key } = call
    const about = { projectId: project.id, name, label: `Saved by ${key.name}`, keyName: key.name }
    const data = await holdingAlone(call, (work) =>
      save(history, { ...about, kind: 'manual' }, work),
    )
    return { data, text: [`Saved checkpoint ${data.id}.`, ...data.problems].join(' ') }
  },
})

const output = {
  count: z.int().describe('How many files were put back or removed'),
  files: z.array(z.string()),
  safety_checkpoint: z.string().optional().describe('Restoring this takes the restore back'),
  problems: z.array(z.string()),
}
type Restored = Answer<z.infer<z.ZodObject<typeof output>>>

async function propose(
  checkpointId: string,
  filesOnly: boolean,
  call: ProjectCall,
): Promise<Proposal<Restored> & { isEmpty: boolean }> {
  const { history, key, signal } = call
  const plan = await history.works.run({ label: 'Comparing', signal }, (work) =>
    planRestore(history, { checkpointId }, work),
  )
  const preview = filesOnly ? { ...plan.preview, databases: [] } : plan.preview
  const offered = preview.databases.filter(({ problem }) => !problem)
  return {
    preview: { type: 'restore', ...preview },
    isEmpty: preview.files.length + preview.databases.length === 0,
    carryOut: ({ files = [...preview.files.keys()], databases }) =>
      holdingToEdit(call, async (work) => {
        const keys = offered
          .filter((row) => databases?.includes(row.key) ?? row.sharedWith.length === 0)
          .map((row) => row.key)
        const paths = files.flatMap((index) => preview.files[index]?.path ?? [])
        const choice = { scope: 'everything', files, databases: keys, keyName: key.name } as const
        const done = await flaggingInstructions(call, paths, () =>
          restore(history, plan, choice, work),
        )
        if (done.outcome === 'stale' || done.outcome === 'busy') return done.outcome
        if (done.outcome === 'unrecorded') {
          throw new Error(`The files were restored, but Belay could not record that. ${done.cause}`)
        }
        const { problems, undo } = done
        const kept = preview.files.length - files.length
        const text = [
          `${done.text}. Checkpoint ${undo} has the folder from just before.`,
          ...(kept > 0
            ? [`The user chose to leave ${kept} of the changed files as they were.`]
            : []),
          ...problems,
        ].join(' ')
        const listed = { count: paths.length, files: paths.slice(0, MAX_LISTED) }
        return {
          result: { data: { ...listed, safety_checkpoint: undo, problems }, text },
          problems,
        }
      }),
  }
}

export const restoreCheckpoint = defineProjectTool({
  name: 'restore_checkpoint',
  title: 'Restore a checkpoint',
  description:
    "Puts the project's files and its app's database back as they were at a checkpoint. It waits for the user to confirm it in Belay, which may take minutes.",
  access: 'full',
  destructive: true,
  input: {
    id: z.string().min(1).describe('From list_checkpoints or save_checkpoint'),
    files_only: z.boolean().default(false).describe('Leave the database as it is'),
  },
  output,
  async run({ id, files_only: filesOnly }, call) {
    const { history, project, key, confirmations, signal } = call
    const checkpoint = history.checkpoints.find(id)
    if (checkpoint?.projectId !== project.id) {
      throw new Error(
        `${project.name} has no checkpoint with the id "${id}". list_checkpoints gives those that have not expired.`,
      )
    }
    refuseIfUncovered(call)
    if ((await propose(id, filesOnly, call)).isEmpty) {
      const text = 'Everything is as it was at that checkpoint, so nothing was changed.'
      return { data: { count: 0, files: [], problems: [] }, text }
    }
    const title = `Restore to ${quote(checkpoint.name ?? checkpoint.label)}`
    call.waitFor('Waiting for the user to confirm this in Belay')
    const about = { type: 'restore', title, keyName: key.name, projectId: project.id } as const
    return confirmations.ask({ ...about, propose: () => propose(id, filesOnly, call) }, signal)
  },
})
