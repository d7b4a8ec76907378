// The baseline: a window of Belay's size, with no menu and nothing in it.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, BrowserWindow, Menu } from 'electron'

// Belay's own switches. Without them this window would be slower and larger than it need be.
const library = join(dirname(process.execPath), 'libGLESv2.so')
if (existsSync(`${library}.2`) && !existsSync(library)) app.disableHardwareAcceleration()
app.commandLine.appendSwitch('js-flags', '--max-semi-space-size=1 --heap-growing-percent=10')
app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ^NOTFOUND')

app.setPath('userData', process.env.BELAY_HOME ?? '')
Menu.setApplicationMenu(null)
void app.whenReady().then(() => {
  const window = new BrowserWindow({
    ...{ width: 1440, height: 860, useContentSize: true },
    webPreferences: { sandbox: true, spellcheck: false },
  })
  return window.loadURL('data:text/html,')
})
