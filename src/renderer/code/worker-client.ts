import { wrap, type Remote } from 'comlink'

/** Starts the worker at first use. If it can't start, calls fail instead of waiting for ever. */
export function lazyWorker<Api>(
  start: () => Worker,
): <Result>(use: (api: Remote<Api>) => Promise<Result>) => Promise<Result> {
  let running: { api: Remote<Api>; waiting: Set<(error: Error) => void> } | undefined

  function launch(): NonNullable<typeof running> {
    const worker = start()
    const waiting = new Set<(error: Error) => void>()
    worker.addEventListener('error', ({ message }) => {
      running = undefined
      worker.terminate()
      for (const fail of waiting) fail(new Error(message || 'A background worker did not start.'))
    })
    return { api: wrap<Api>(worker), waiting }
  }

  return (use) => {
    const { api, waiting } = (running ??= launch())
    return new Promise((resolve, reject) => {
      waiting.add(reject)
      void use(api)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject))
    })
  }
}
