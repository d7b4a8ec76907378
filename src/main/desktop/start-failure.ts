import { dirname } from 'node:path'
import { app, BrowserWindow, dialog, shell, type MessageBoxOptions } from 'electron'
import { messageOf } from '../../shared/errors.ts'
import { plural } from '../../shared/format.ts'
import { StoreFault, type FaultKind } from '../store/faults.ts'
import { carryOut, choicesFor, type Choice } from '../store/repair/choices.ts'
import { relaunch } from './relaunch.ts'

const HEADINGS: Record<FaultKind, string> = {
  full: 'The disk is full',
  damaged: "Belay's database is damaged",
  newer: 'This data is from a newer version of Belay',
  unusable: "Belay can't use its database",
}
const [SHOW_FOLDER, QUIT] = ['Show the folder', 'Quit']
const KEPT = 'The old database is put aside unchanged, and no checkpoint or worktree is deleted.'

/** Over the window, which is on screen by now and could hide it. */
async function ask(options: MessageBoxOptions): Promise<number> {
  const window = BrowserWindow.getAllWindows().find((one) => one.isVisible())
  const asking = window ? dialog.showMessageBox(window, options) : dialog.showMessageBox(options)
  return (await asking).response
}

async function repair(file: string, choice: Choice): Promise<void> {
  const { aside, threads } = await carryOut(file, choice)
  await ask({
    title: 'Belay',
    message: `Belay can go on, with ${plural(threads, 'thread')}`,
    detail: `The old database is in ${aside}. Until you delete that folder, no checkpoint from before today is cleared away.`,
    buttons: ['Start Belay'],
  })
}

/** Asks until the person quits or there is reason to start again, and returns whether there is. */
async function offerWaysOn(fault: StoreFault): Promise<boolean> {
  const choices = fault.wasOpen ? [] : choicesFor(fault)
  const again = fault.kind === 'damaged' ? 'Restart to repair' : 'Try again'
  const ways = choices.length > 0 ? choices.map(({ label }) => label) : [again]
  const buttons = [
    ...(fault.kind === 'newer' && choices.length === 0 ? [] : ways),
    SHOW_FOLDER,
    QUIT,
  ]
  const effects = choices.map(({ label, effect }) => `“${label}” ${effect}`)
  let failure = ''
  for (;;) {
    const response = await ask({
      type: 'error',
      title: "Belay can't start",
      message: HEADINGS[fault.kind],
      detail: [failure, fault.atStart, ...effects, choices.length > 0 && KEPT]
        .filter(Boolean)
        .join('\n\n'),
      buttons,
      defaultId: fault.kind === 'newer' ? buttons.indexOf(QUIT) : 0,
      cancelId: buttons.indexOf(QUIT),
      noLink: true,
    })
    const [pressed, choice] = [buttons[response], choices[response]]
    try {
      if (choice) await repair(fault.file, choice)
      if (pressed !== SHOW_FOLDER) return pressed !== QUIT
      // On Linux this may not resolve until the file manager closes.
      void shell.openPath(dirname(fault.file)).then((cause) => {
        if (cause) dialog.showErrorBox("The folder can't be shown", cause)
      })
    } catch (error) {
      console.error(error)
      failure = `That did not work: ${messageOf(error)}`
    }
  }
}

/** Says why Belay can't start, offers what can be done about it, and ends or restarts it. */
export async function failToStart(error: unknown): Promise<void> {
  console.error(error)
  try {
    if (!(error instanceof StoreFault)) dialog.showErrorBox("Belay can't start", messageOf(error))
    else if (await offerWaysOn(error)) {
      relaunch()
      return app.exit(0)
    }
  } catch (cause) {
    dialog.showErrorBox("Belay can't start", `${messageOf(error)}\n\n${messageOf(cause)}`)
  }
  app.exit(1)
}
