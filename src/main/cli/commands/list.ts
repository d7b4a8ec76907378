import type { Checkpoint } from '../../../shared/history.ts'
import { projectAround } from '../lookup.ts'
import { columns, localTime, safePath, safeText } from '../text.ts'
import type { Invocation, Result } from '../types.ts'

const KINDS: Record<Checkpoint['kind'], 'manual' | 'safety' | 'automatic'> = {
  manual: 'manual',
  safety: 'safety',
  automatic: 'automatic',
  turn: 'automatic',
  'turn-end': 'automatic',
  action: 'automatic',
}

export async function run({ engine, folder }: Invocation): Promise<Result> {
  const project = await projectAround(engine, folder)
  const found = project ? await engine.call('checkpoints.list', { projectId: project.id }) : []
  const checkpoints = found.map(({ id, name, kind, label, at, hasDatabase }) => ({
    ...{ id, name, kind: KINDS[kind], description: label },
    ...{ createdAt: new Date(at).toISOString(), hasDatabase },
  }))
  const rows = found.map(({ id, name, label, at, hasDatabase }) => [
    id,
    localTime(at),
    hasDatabase ? 'files, database' : 'files',
    safeText(name ?? `(${label})`),
  ])
  const none = `${safePath(project?.folder ?? folder)} has no checkpoints yet.`
  return {
    json: { folder: project?.folder ?? null, checkpoints },
    lines: rows.length > 0 ? columns([['ID', 'SAVED', 'HOLDS', 'NAME'], ...rows]) : [none],
  }
}
