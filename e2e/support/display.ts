import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'

/** Whether the tests bring their own displays, as they do on a Linux that has none. */
export const bringsDisplays = process.platform === 'linux' && !process.env.DISPLAY

// Without -noreset the server restarts whenever its last window goes, under the next launch.
const SERVER = '-screen 0 1600x1000x24 -noreset'
/** It ends with its input, so the server goes with this process however that ends. */
const HOLD = 'echo "$DISPLAY $XAUTHORITY"; exec cat'

/** Gives this worker a display of its own. Resolves with a function that ends it. */
export async function startDisplay(worker: number) {
  const firstNumber = String(100 + worker * 50)
  const server = spawn('xvfb-run', ['-n', firstNumber, '-a', '-s', SERVER, 'sh', '-c', HOLD], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const ended = once(server, 'exit')
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), ended])
  const [, DISPLAY, XAUTHORITY] = /^(:\d+) (.+)/.exec(line) ?? []
  if (!DISPLAY) throw new Error(`Xvfb did not start (${line}).`)
  Object.assign(process.env, { DISPLAY, XAUTHORITY })
  return async () => {
    server.stdin.end()
    await ended
  }
}
