import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { release } from 'node:os'
import { basename } from 'node:path'
import type { Settings } from '../../shared/settings.ts'
import type { Engine } from '../engine/engine.ts'
import { startLastingEngine } from '../engine/owner.ts'
import { VERSION } from '../engine/version.ts'
import { describeExit, logError, logInfo, logProblem, openLog } from './log.ts'
import { keepOutOfLog, keepVariablesOutOfLog } from './redact.ts'

function logCrashes(): void {
  process.on('uncaughtExceptionMonitor', (error) => logError('Something went wrong', error))
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process
    child.once('exit', (code, signal) => {
      // Programs such as git answer with their exit code. Belay's own processes don't.
      const failed = signal ?? (code && child.spawnfile === process.execPath)
      if (!failed || child.killed) return
      logProblem(
        `Process ${child.pid} (${basename(child.spawnfile)}) ${describeExit(code, signal)}`,
      )
    })
  })
}

function hideSecretsIn({ mcpServers }: Settings): void {
  for (const server of mcpServers) {
    if (server.type === 'stdio') keepVariablesOutOfLog(server.env)
    else Object.values(server.headers).forEach(keepOutOfLog)
  }
}

/** Starts an engine that stays up, for the window or for `belay serve`, and keeps its log. */
export async function startLoggedEngine(
  options: Parameters<typeof startLastingEngine>[0],
): Promise<Engine> {
  const { platform, arch, pid, versions } = process
  keepVariablesOutOfLog(options.env)
  openLog(options.dataFolder)
  logInfo(
    `Belay ${VERSION} started (${options.kind}, process ${pid}) on Electron ${versions.electron}, ${platform} ${release()} ${arch}`,
  )
  logCrashes()
  const engine = await startLastingEngine(options).catch((error: unknown) => {
    logError("Belay can't start", error)
    throw error
  })
  hideSecretsIn(engine.store.settings.read())
  engine.recovered.forEach(logProblem)
  engine.events.subscribe(({ name, payload }) => {
    if (name === 'settings.changed') hideSecretsIn(payload)
    // Its cause can be in the agent's own words, so that stays in the thread.
    if (name === 'thread.attention' && payload.cause === 'failed') {
      logProblem(`A turn failed in thread ${payload.threadId}`)
    }
  })
  async function close(): Promise<void> {
    await engine.close().catch((error: unknown) => {
      logError('Belay did not close cleanly', error)
      throw error
    })
    logInfo('Belay closed')
  }
  return { ...engine, close }
}
