import { call } from '../bridge.ts'
import { attempt } from '../ui/toasts.ts'

/** Folders are moved and disks emptied in other programs, so coming back is the time to look. */
export function checkFolders(): void {
  attempt(call('projects.check', {}))
}

window.addEventListener('focus', checkFolders)
