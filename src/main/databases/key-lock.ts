/** Runs work one at a time for each key, in the order asked. */
export class KeyLock {
  readonly #tails = new Map<string, Promise<unknown>>()

  /** An abort while waiting rejects at once; those behind still wait for the holder. */
  run<Result>(key: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const before = this.#tails.get(key)
    const result = (async () => {
      signal.throwIfAborted()
      await new Promise<void>((resolve) => {
        signal.addEventListener('abort', () => resolve())
        void Promise.resolve(before).then(() => resolve())
      })
      signal.throwIfAborted()
      return work()
    })()
    const tail = Promise.allSettled([before, result]).then(() => {
      if (this.#tails.get(key) === tail) this.#tails.delete(key)
    })
    this.#tails.set(key, tail)
    return result
  }

  async idle(): Promise<void> {
    await Promise.all(this.#tails.values())
  }
}
