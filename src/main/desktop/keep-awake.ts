import { powerSaveBlocker } from 'electron'

let blocker: number | null = null

/** Keeps the machine from going to sleep by itself. Its screen may still turn off. */
export function keepAwake(wanted: boolean): void {
  if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
  else if (blocker !== null) {
    powerSaveBlocker.stop(blocker)
    blocker = null
  }
}
