import { constants, statSync } from 'node:fs'
import { access, stat } from 'node:fs/promises'
import { codeOf } from '../../shared/errors.ts'
import { folderGone } from '../../shared/folder-gone.ts'
import type { Project } from '../../shared/workspace.ts'
import type { EngineContext } from '../engine/context.ts'
import type { Store } from '../store/index.ts'
import { isUnmounted } from './mount.ts'

type Context = Pick<EngineContext, 'store' | 'events'>

const DENIED = ['EROFS', 'EACCES', 'EPERM']

/** A folder on a disk that has stopped answering counts as missing too. */
export async function troubleWith(folder: string): Promise<Project['trouble']> {
  try {
    if (!(await stat(folder)).isDirectory()) return 'missing'
    await access(folder, constants.W_OK)
    return undefined
  } catch (error) {
    return DENIED.includes(codeOf(error) ?? '') ? 'read-only' : 'missing'
  }
}

export function isThere(folder: string): boolean {
  try {
    return statSync(folder).isDirectory()
  } catch (error) {
    // Whoever goes on to use it gives that cause.
    return DENIED.includes(codeOf(error) ?? '')
  }
}

export const isLost = ({ trouble }: Project): boolean =>
  trouble === 'missing' || trouble === 'absent'

function isOnlyImported({ db, threads }: Store, projectId: string): boolean {
  if (db.get('SELECT 1 FROM checkpoints WHERE project_id = ?', projectId)) return false
  const begun = threads.inProject(projectId).filter(({ empty }) => !empty)
  return begun.length > 0 && begun.every(({ imported }) => imported)
}

export function noteTrouble(context: Context, projectId: string, seen: Project['trouble']): void {
  const { projects } = context.store
  const trouble = seen === 'missing' && isOnlyImported(context.store, projectId) ? 'absent' : seen
  if (!projects.noteTrouble(projectId, trouble)) return
  context.events.emit('project.changed', projects.get(projectId))
}

/** Looks now, and announces a loss, which stops the project's threads. */
export function hasFolder(context: Context, projectId: string): boolean {
  const project = context.store.projects.get(projectId)
  const found = isThere(project.folder) && !isUnmounted(context.store, project)
  if (project.worktree?.gone) context.events.emit('project.changed', project)
  else if (!found) noteTrouble(context, projectId, 'missing')
  else if (isLost(project)) noteTrouble(context, projectId, undefined)
  return found
}

export function requireFolder(context: Context, projectId: string): void {
  if (hasFolder(context, projectId)) return
  throw new Error(folderGone(context.store.projects.get(projectId).folder))
}
