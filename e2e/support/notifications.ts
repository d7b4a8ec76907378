import { execFileSync, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'

/** A bus that starts no services by itself, so that nothing of the machine's desktop joins in. */
const busConfig = (folder: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${join(folder, 'bus')}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>`

/** A real notification server, on a D-Bus session of its own. */
export class Notifications {
  /** What the server has printed of each notification. */
  log = ''
  readonly #processes: ChildProcess[] = []
  #env: Record<string, string> = {}

  static async start(folder: string, baseEnv: Record<string, string>) {
    const server = new Notifications()
    writeFileSync(join(folder, 'bus.conf'), busConfig(folder))
    writeFileSync(join(folder, 'dunstrc'), '[urgency_normal]\ntimeout = 0\n')
    const busArgs = ['--config-file', join(folder, 'bus.conf'), '--nofork', '--print-address']
    const bus = spawn('dbus-daemon', busArgs, { env: baseEnv })
    const [address] = await once(bus.stdout, 'data')
    server.#env = { ...baseEnv, DBUS_SESSION_BUS_ADDRESS: String(address).trim() }
    const dunst = spawn('dunst', ['-print', '-config', join(folder, 'dunstrc')], {
      env: server.#env,
    })
    dunst.stdout.on('data', (text) => (server.log += text))
    server.#processes.push(dunst, bus)
    await expect(() => server.shown()).toPass()
    return server
  }

  get address() {
    return this.#env.DBUS_SESSION_BUS_ADDRESS!
  }

  shown() {
    return Number(this.#control('count', 'displayed'))
  }

  click() {
    this.#control('action', '0')
  }

  close() {
    for (const child of this.#processes) child.kill()
  }

  #control(...args: string[]) {
    return execFileSync('dunstctl', args, { env: this.#env, encoding: 'utf8', stdio: 'pipe' })
  }
}
