import type { History } from '../index.ts'

/** Previews a checkpoint and confirms all of it, as the command line does. */
export async function restoreWhole({ handlers }: History, checkpointId: string) {
  const preview = await handlers['restore.preview']({ target: { checkpointId } })
  const result = await handlers['restore.confirm']({
    previewId: preview.id,
    scope: 'everything',
    files: [...preview.files.keys()],
    databases: preview.databases.map(({ key }) => key),
  })
  if (result.outcome !== 'done') throw new Error(`The restore ended as "${result.outcome}".`)
  return result
}
