import { keyOf, realPathOf, refOf, type Connection } from '../connection.ts'
import type { DatabaseRef, Discovery } from '../types.ts'
import { readEnvFiles } from './env-files.ts'
import { FAMILIES, fromFamily } from './from-parts.ts'
import { fromUrlVariable, isUrlVariable } from './from-urls.ts'
import { Variables } from './variables.ts'
import { messageOf } from '../../../shared/errors.ts'

export interface Findings {
  found: { ref: DatabaseRef; connection: Connection }[]
  notCovered: Discovery['notCovered']
}

/** Reads a few small files. It starts no program and opens no connection. */
export async function findDatabases(project: string, shell: NodeJS.ProcessEnv): Promise<Findings> {
  const folder = await realPathOf(project)
  const { assignments, unreadable } = await readEnvFiles(folder)
  const variables = new Variables(assignments, shell)
  const { found, notCovered }: Findings = { found: [], notCovered: unreadable }

  const consider = async (label: string, read: Promise<Connection | null>): Promise<void> => {
    try {
      const connection = await read
      if (!connection || found.some(({ ref }) => ref.key === keyOf(connection))) return
      found.push({ ref: refOf(connection, folder), connection })
    } catch (error) {
      notCovered.push({ label, reason: messageOf(error) })
    }
  }

  for (const name of variables.names.filter(isUrlVariable)) {
    await consider(name, fromUrlVariable(name, variables, folder))
  }
  // Beside a URL, separate variables are its ingredients or a container's settings, and their
  // default host and port could be some other server's.
  const hasMainUrl = ['DATABASE_URL', 'DB_URL'].some((name) => assignments.get(name)?.value)
  for (const family of hasMainUrl ? [] : FAMILIES) {
    if (found.length === 0) await consider(family.label, fromFamily(family, variables, folder))
  }
  return { found, notCovered }
}
