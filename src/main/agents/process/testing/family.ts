import { existsSync, readFileSync } from 'node:fs'

export const ENV = { PATH: '/usr/bin:/bin' }

/** Prints the pids of itself, a child, a stubborn child in its own session, and such an orphan. */
const FAMILY_SCRIPT = `
  const { spawn, execFileSync } = require('node:child_process')
  const quiet = { stdio: 'ignore' }
  const stubborn = 'trap "" HUP TERM; '
  const child = spawn('sleep', ['600'], quiet)
  const own = spawn('sh', ['-c', stubborn + 'exec sleep 600'], { ...quiet, detached: true })
  const orphan = process.env.ORPHAN && Number(execFileSync(
    'sh', ['-c', stubborn + 'env -i sleep 600 >/dev/null 2>&1 & echo $!'], { detached: true }))
  console.log(JSON.stringify([process.pid, child.pid, own.pid, orphan].filter(Boolean)))`

export const familyAgent = (orphan = true) => ({
  command: process.execPath,
  args: ['-e', FAMILY_SCRIPT],
  cwd: '/',
  env: { ...ENV, ELECTRON_RUN_AS_NODE: '1', ORPHAN: orphan ? '1' : '' },
})

/** A zombie counts as gone: it only waits for init. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
