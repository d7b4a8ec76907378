import { join } from 'node:path'
import { z } from 'zod'
import { formatBytes } from '../../../../shared/format.ts'
import { statOrNull } from '../../../history/disk/fs.ts'
import { ancestorsOf } from '../../../history/disk/paths.ts'
import * as text from '../../../project-files/text-file.ts'
import { createDiffer } from '../../../review/differ.ts'
import { inWorker } from '../../../workers/one-job.ts'
import { carryOutChange, Overtaken } from '../changing.ts'
import { holdingToEdit } from '../holding.ts'
import { Reach, type Place } from '../reach.ts'
import type { ProjectCall } from '../types.ts'
import { versionOf } from './read.ts'
import { defineProjectTool, pathField, type Answer } from './tool.ts'

const MAX_DIFF_CHARACTERS = 60_000

const guards = {
  version: z
    .string()
    .optional()
    .describe(
      'From read_file or your last write. If the file has changed since, nothing is written',
    ),
  preview: z.boolean().optional().describe('Give the diff, and save nothing'),
}

const output = {
  path: z.string(),
  saved: z.boolean(),
  version: z.string().optional().describe('Of the file as it now is on disk'),
  added: z.int(),
  removed: z.int(),
  diff: z.string().optional().describe('For a preview'),
}
type Written = Answer<z.infer<z.ZodObject<typeof output>>>

interface Wanted {
  path: string
  version?: string
  preview?: boolean
}

/** Gives a file's new content from its present one, which is null if there is no file. */
type Revise = (current: string | null, name: string) => string

interface Plan extends Place {
  before: Buffer | null
  after: Buffer
}

async function planFor(
  { path, version }: Wanted,
  revise: Revise,
  call: ProjectCall,
): Promise<Plan> {
  const place = await (await Reach.of(call)).follow(path)
  const { real, name } = place
  const before = await text.readBytes(real)
  if (/\/\.{0,2}$/.test(path)) throw new Error(`${path} names a folder. Give a file's path.`)
  const inTheWay = ancestorsOf(name).find(
    (above) => statOrNull(join(call.project.folder, above))?.isDirectory() === false,
  )
  if (inTheWay) throw new Error(`${inTheWay} is a file, so ${name} can't be made.`)
  if (version !== undefined && version !== (before && versionOf(before))) {
    const what = before
      ? 'has changed since, so nothing was written. Read it again'
      : 'is not there'
    throw new Error(`That version is out of date: ${name} ${what}.`)
  }
  const after = Buffer.from(revise(before && text.editableText(name, before), name))
  if (after.length > text.MAX_BYTES) {
    throw new Error(`${name} would be over ${formatBytes(text.MAX_BYTES)}, so nothing was written.`)
  }
  return { ...place, before, after }
}

async function previewOf({ name, before, after }: Plan, signal: AbortSignal): Promise<Written> {
  const { added, removed, hunks } = await inWorker(createDiffer(), signal, (worker) =>
    worker.call('diffContents', name, before, after),
  )
  const isLong = hunks.length > MAX_DIFF_CHARACTERS
  const diff = isLong ? `${hunks.slice(0, MAX_DIFF_CHARACTERS)}\n[The diff goes on.]` : hunks
  const version = before ? versionOf(before) : undefined
  return {
    data: { path: name, saved: false, version, added, removed, diff },
    text: `Preview of ${name}. Nothing was saved.\n${diff || 'Nothing would change.'}`,
  }
}

async function change(wanted: Wanted, revise: Revise, call: ProjectCall): Promise<Written> {
  if (wanted.preview) return previewOf(await planFor(wanted, revise, call), call.signal)
  return holdingToEdit(call, async (work) => {
    const { real, name, before, after } = await planFor(wanted, revise, call)
    const version = versionOf(after)
    if (before?.equals(after)) {
      const data = { path: name, saved: true, version, added: 0, removed: 0 }
      return { data, text: `${name} holds that already. version: ${version}` }
    }
    const write = async (): Promise<void> => {
      const place = await (await Reach.of(call)).follow(wanted.path)
      const now = place.real === real ? await text.readBytes(real) : undefined
      if (now && before ? !now.equals(before) : now !== before) {
        throw new Overtaken(`${name} changed just now, so nothing was written. Read it again.`)
      }
      call.signal.throwIfAborted()
      await text.writeText(real, after.toString(), { atomic: true })
    }
    const verb = before ? 'Edited' : 'Created'
    const paths = before ? { existing: [name] } : { existing: [], created: [name] }
    const made = { verb, object: name, ...paths, write: () => text.inTurn(write) }
    const { added, removed } = await carryOutChange(call, made, work)
    return {
      data: { path: name, saved: true, version, added, removed },
      text: `${verb} ${name} (+${added} -${removed}). version: ${version}`,
    }
  })
}

export const writeFile = defineProjectTool({
  name: 'write_file',
  title: 'Write a file',
  description:
    "Creates a text file and its folders, or replaces one, keeping its line ends and permissions. When you replace a file, give the version that you read, so that nobody's later work is lost. For part of a file use edit_file.",
  access: 'edit',
  destructive: true,
  input: { path: pathField, content: z.string(), ...guards },
  output,
  run: (input, call) => change(input, (current) => text.inStyleOf(current, input.content), call),
})

export const editFile = defineProjectTool({
  name: 'edit_file',
  title: 'Edit a file',
  description: 'Replaces exact text in a file, keeping its line ends and permissions.',
  access: 'edit',
  destructive: true,
  input: {
    path: pathField,
    old_string: z.string().min(1).describe('Must occur exactly once, unless replace_all is set'),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
    ...guards,
  },
  output,
  run({ old_string, new_string, replace_all = false, ...wanted }, call) {
    const revise: Revise = (current, name) => {
      if (current === null) throw new Error(`There is no file ${name}. Use write_file to make it.`)
      return text.replaced(current, old_string, new_string, replace_all)
    }
    return change(wanted, revise, call)
  },
})
