// The engine that a command starts when no window is open. It ends when its last caller has left.
import { messageOf } from '../../shared/errors.ts'
import { waitForLock } from './lock.ts'

/** Sent to the command that started it, which disconnects once it has reached an engine. */
export type StartReport = { type: 'listening' } | { type: 'failed'; message: string }

function report(message: StartReport): Promise<void> {
  // This fails only if the command has gone, and then nobody is left to tell.
  return new Promise((resolve) => process.send?.(message, () => resolve()))
}

async function serve(dataFolder: string): Promise<void> {
  const lock = await waitForLock(dataFolder, () => {
    if (!process.connected) process.exit(0)
  })
  const { startOwner } = await import('./owner.ts')
  let closing: Promise<void> | undefined
  const close = (): Promise<void> =>
    (closing ??= engine.close().finally(() => setImmediate(() => process.exit())))
  const closeIfUnused = async (): Promise<void> => {
    if (!process.connected && server.callerCount === 0) await close()
  }
  const { engine, server } = await startOwner({
    ...{ dataFolder, lock, env: process.env, kind: 'one-shot' },
    afterLeaving: closeIfUnused,
  })
  await server.listen()
  process.on('uncaughtException', (error) => {
    engine.events.report('Something went wrong', error)
    process.exit(1)
  })
  process.on('SIGTERM', () => void close())
  process.on('disconnect', () => void closeIfUnused())
  await report({ type: 'listening' })
  await closeIfUnused()
}

// It has done its job, and would turn any Electron app that a child starts into Node.
delete process.env.ELECTRON_RUN_AS_NODE
serve(String(process.argv[2])).catch(async (error: unknown) => {
  await report({ type: 'failed', message: messageOf(error) })
  process.exit(1)
})
