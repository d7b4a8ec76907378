// Usage: see-window.mjs LAUNCHER ENVIRONMENT_AS_JSON. Fails unless that Belay shows its first screen.
import { _electron } from '@playwright/test'

const [executablePath, own = '{}'] = process.argv.slice(2)
const { DISPLAY = '', XAUTHORITY = '' } = process.env
const env = { ...JSON.parse(own), DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS: 'disabled:' }

const app = await _electron.launch({ executablePath, env })
try {
  const page = await app.firstWindow({ timeout: 120_000 })
  await page.getByRole('navigation').first().waitFor({ timeout: 120_000 })
} finally {
  await app.close()
}
