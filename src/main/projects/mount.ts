// A project that is a whole disk leaves an empty folder behind when that disk is unmounted.
import { readdirSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { codeOf } from '../../shared/errors.ts'
import type { Project } from '../../shared/workspace.ts'
import type { Store } from '../store/index.ts'

/** Holds the folder, while that is known as a mount point. */
const keyOf = (projectId: string): string => `mount:${projectId}`

export function rememberMount({ settings }: Store, { id, folder }: Project, is: boolean): void {
  settings.rememberIfAble(keyOf(id), is ? folder : null)
}

/**
 * True for an empty folder that was a mount point when last seen, and is none now. A device's
 * number changes between boots, and an inode whenever a folder is made anew, so neither is kept.
 */
export function isUnmounted(store: Store, project: Project): boolean {
  const { id, folder } = project
  const wasMounted = store.settings.recall(keyOf(id)) === folder
  let isMounted: boolean
  try {
    isMounted = statSync(folder).dev !== statSync(dirname(folder)).dev
    if (wasMounted && !isMounted && readdirSync(folder).length === 0) return true
  } catch (error) {
    // Whoever goes on to use the folder gives that cause.
    if (codeOf(error) === undefined) throw error
    return false
  }
  if (isMounted !== wasMounted) rememberMount(store, project, isMounted)
  return false
}

/** Else a checkpoint would have every file as deleted, and a restore would write to the wrong disk. */
export function requireMounted(store: Store, projectId: string): void {
  const project = store.projects.get(projectId)
  if (!isUnmounted(store, project)) return
  throw new Error(`${project.folder} is empty because its disk is not connected.`)
}
