// Starts the build with its native dialogs replaced, which must be done before it asks anything.
// Presses the buttons named in PRESSES, and prints what is shown, opened and restarted.
import { writeSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { app, dialog, shell } from 'electron'

const presses = JSON.parse(process.env.PRESSES)
const tell = (seen) => writeSync(1, `${JSON.stringify(seen)}\n`)

dialog.showMessageBox = async (...args) => {
  const { message, detail, buttons } = args.at(-1)
  tell({ message, detail, buttons })
  const response = buttons.indexOf(presses.shift())
  if (response < 0) app.exit(2)
  return { response }
}
dialog.showErrorBox = (message, detail) => tell({ message, detail })
shell.openPath = async (opened) => {
  tell({ opened })
  return ''
}
app.relaunch = () => tell({ restarted: true })

await import(pathToFileURL(process.env.MAIN).href)
