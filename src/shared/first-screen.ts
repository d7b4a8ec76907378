import type { Output } from './contract/index.ts'

/** All that the window needs for its first draw. */
export interface FirstScreen {
  workspace: Output<'workspace.load'>
  thread: Output<'threads.open'>
}
