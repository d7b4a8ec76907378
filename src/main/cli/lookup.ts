import { listSome, type Checkpoint } from '../../shared/history.ts'
import type { Project } from '../../shared/workspace.ts'
import { isInside } from '../projects/paths.ts'
import type { EngineClient } from './client.ts'

/** So that a mistyped name doesn't happen to start an id. */
const SHORTEST_PREFIX = 4

/** The innermost project that holds this folder. */
export async function projectAround(
  engine: EngineClient,
  folder: string,
): Promise<Project | undefined> {
  const { projects } = await engine.call('workspace.load', {})
  return projects
    .filter((project) => project.removedAt === null && isInside(project.folder, folder))
    .sort((a, b) => b.folder.length - a.folder.length)[0]
}

export function pickCheckpoint(all: Checkpoint[], typed: string, folder: string): Checkpoint {
  const isLongEnough = typed.length >= SHORTEST_PREFIX
  const [first, ...others] =
    [
      all.filter(({ id }) => id === typed),
      all.filter(({ name }) => name === typed.trim()),
      all.filter(({ id }) => isLongEnough && id.startsWith(typed.toLowerCase())),
    ].find((matches) => matches.length > 0) ?? []
  if (!first) {
    const isShort = typed !== '' && all.some(({ id }) => id.startsWith(typed))
    const advice = isShort
      ? `Give at least ${SHORTEST_PREFIX} characters of its id.`
      : 'See belay checkpoint list.'
    throw new Error(`${folder} has no checkpoint "${typed}". ${advice}`)
  }
  if (others.length === 0) return first
  const ids = [first, ...others].map(({ id }) => id)
  throw new Error(`"${typed}" fits ${listSome(ids)}. Give one of those ids.`)
}

/** The folder's project, and a way to find its checkpoints by what the person typed. */
export async function checkpointsAround(
  engine: EngineClient,
  folder: string,
): Promise<{ project: Project; pick: (typed: string) => Checkpoint }> {
  const project = await projectAround(engine, folder)
  if (!project) throw new Error(`${folder} has no checkpoints: it is not in a Belay project.`)
  const all = await engine.call('checkpoints.list', { projectId: project.id })
  return { project, pick: (typed) => pickCheckpoint(all, typed, project.folder) }
}
