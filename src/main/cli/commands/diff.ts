import type { ChangedFile } from '../../../shared/history.ts'
import type { EngineClient } from '../client.ts'
import { CallFailed } from '../errors.ts'
import { checkpointsAround } from '../lookup.ts'
import { oneLine, safeLine, safePath } from '../text.ts'
import type { Invocation, Result } from '../types.ts'

const AT_ONCE = 64

interface DiffedFile extends ChangedFile {
  /** These three are null for what isn't text, or can't be compared. */
  added: number | null
  removed: number | null
  hunks: string | null
  problem: string | null
}

async function diffOf(
  engine: EngineClient,
  { path, kind, change }: ChangedFile,
  place: { listId: string; index: number },
): Promise<DiffedFile> {
  const bare = { path, kind, change, added: null, removed: null, hunks: null, problem: null }
  if (kind === 'folder' || kind === 'database') return bare
  try {
    const { binary, added, removed, hunks } = await engine.call('changes.diff', place)
    return binary ? bare : { ...bare, added, removed, hunks }
  } catch (error) {
    if (!(error instanceof CallFailed)) throw error
    return { ...bare, problem: error.message }
  }
}

async function compare(engine: EngineClient, fromId: string, toId?: string): Promise<DiffedFile[]> {
  const { listId, files } = await engine.work('checkpoints.compare', { fromId, toId })
  const diffed: DiffedFile[] = []
  for (let from = 0; from < files.length; from += AT_ONCE) {
    const batch = files
      .slice(from, from + AT_ONCE)
      .map((file, offset) => diffOf(engine, file, { listId, index: from + offset }))
    diffed.push(...(await Promise.all(batch)))
  }
  return diffed
}

function whyNoLines({ kind, change, hunks, problem }: DiffedFile): string {
  if (problem) return oneLine(problem)
  if (hunks === null) return kind === 'file' ? 'binary' : kind
  return change === 'modified' ? 'no line differs' : 'empty'
}

/** A unified diff. Off a terminal its lines are left as they are, so that it can be applied. */
function linesOf(file: DiffedFile, isShown: boolean): string[] {
  const { path, change, hunks } = file
  if (!hunks) return [`${change} ${safePath(path)} (${whyNoLines(file)})`]
  // The tab tells `patch` where a name with spaces ends.
  const side = (prefix: string): string =>
    safePath(prefix + path) + (path.includes(' ') ? '\t' : '')
  return [
    `--- ${change === 'created' ? '/dev/null' : side('a/')}`,
    `+++ ${change === 'deleted' ? '/dev/null' : side('b/')}`,
    isShown
      ? hunks
          .split(/\r?\n|\r$/)
          .map(safeLine)
          .join('\n')
      : hunks,
  ]
}

export async function run({ engine, folder, operands, terminal }: Invocation): Promise<Result> {
  const { project, pick } = await checkpointsAround(engine, folder)
  const [from = '', to] = operands.map((typed) => pick(typed).id)
  const files = await engine.fromOneOwner(() => compare(engine, from, to))
  const { showsOutput } = terminal
  const lines = files.flatMap((file) => linesOf(file, showsOutput))
  return {
    json: { folder: project.folder, from, to: to ?? null, files },
    lines: lines.length === 0 && showsOutput ? ['No file differs.'] : lines,
  }
}
