import { firstLine } from '../../shared/format.ts'
import type { EditRecord } from './records/edits.ts'
import type { Claim } from './records/spans.ts'

export interface Runner {
  edit: Pick<EditRecord, 'threadId' | 'named' | 'verb' | 'object'>
  background: boolean
}

export const nameOf = ({ verb, object }: Runner['edit']): string => firstLine(object || verb, 30)

/**
 * One running action's share of the changes between two snapshots, given what else was running.
 * Null if it has none.
 */
export function claimOf({ edit, background }: Runner, others: Runner[]): Claim | null {
  const { named, threadId } = edit
  const rivals = others.filter((other) =>
    named ? other.edit.named?.some((path) => named.includes(path)) : !other.edit.named,
  )
  // A server that runs for hours must not take a share in every command that comes and goes.
  if (background && rivals.some((rival) => !rival.background)) return null
  const ceded = named ? [] : others.flatMap((other) => other.edit.named ?? [])
  const stranger = rivals.find((rival) => threadId === null || rival.edit.threadId !== threadId)
  const rival = stranger ?? rivals[0]
  if (rival) {
    const where = stranger ? ' in another thread' : ''
    const what = named ? 'another edit of the file' : nameOf(rival.edit)
    const doubt = `${what} ran${where} at the same time`
    return { ceded, doubt, contested: background || stranger !== undefined }
  }
  const doubt = background ? 'it ran in the background, while anyone could write' : null
  return { ceded, doubt, contested: background }
}
