import { wrap, type Remote } from 'comlink'

const IDLE_MS = 30_000

/**
 * Starts the worker when it is needed, and ends it after a while without work. If it can't start,
 * calls fail instead of waiting for ever.
 */
export function lazyWorker<Api>(
  start: () => Worker,
): <Result>(use: (api: Remote<Api>) => Promise<Result>) => Promise<Result> {
  let running:
    | { worker: Worker; api: Remote<Api>; waiting: Set<(error: Error) => void> }
    | undefined

  let idle: number | undefined

  function end(): void {
    if (running?.waiting.size) return
    running?.worker.terminate()
    running = undefined
  }

  function launch(): NonNullable<typeof running> {
    const worker = start()
    const waiting = new Set<(error: Error) => void>()
    worker.addEventListener('error', ({ message }) => {
      running = undefined
      worker.terminate()
      for (const fail of waiting) fail(new Error(message || 'A background worker did not start.'))
    })
    return { worker, api: wrap<Api>(worker), waiting }
  }

  return (use) => {
    const { api, waiting } = (running ??= launch())
    return new Promise((resolve, reject) => {
      waiting.add(reject)
      void use(api)
        .then(resolve, reject)
        .finally(() => {
          waiting.delete(reject)
          clearTimeout(idle)
          idle = window.setTimeout(end, IDLE_MS)
        })
    })
  }
}
