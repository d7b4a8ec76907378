/** Keeps the writes to each project's repository in order, and stops the long ones. */
export class Writes {
  readonly #lines = new Map<string, Promise<unknown>>()
  readonly #running = new Map<string, { stop: AbortController; ended: Promise<unknown> }>()

  /** Git has one lock for the index, and fails rather than wait for it. */
  inTurn<Value>(projectId: string, write: () => Promise<Value>): Promise<Value> {
    const result = (this.#lines.get(projectId) ?? Promise.resolve()).then(write)
    this.#lines.set(projectId, Promise.allSettled([result]))
    return result
  }

  async cancellable<Value>(
    projectId: string,
    run: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    if (this.#running.has(projectId)) {
      throw new Error('A commit, push or pull request is still running in this project.')
    }
    const stop = new AbortController()
    const ended = run(stop.signal)
    this.#running.set(projectId, { stop, ended })
    try {
      return await ended
    } finally {
      this.#running.delete(projectId)
    }
  }

  cancel(projectId: string): void {
    this.#running.get(projectId)?.stop.abort()
  }

  /** Each failure goes to the write's own caller. */
  async close(): Promise<void> {
    const running = [...this.#running.values()]
    for (const { stop } of running) stop.abort()
    await Promise.allSettled([...running.map(({ ended }) => ended), ...this.#lines.values()])
  }
}
