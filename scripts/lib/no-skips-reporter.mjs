/** Fails a CI run in which any test was skipped. Serves both Vitest and Playwright. */
export default class NoSkipsReporter {
  /** @type {string[]} */
  #skipped = []

  /** @param {import('vitest/node').TestCase} test */
  onTestCaseResult(test) {
    if (test.result().state === 'skipped') this.#skipped.push(test.fullName)
  }

  onTestRunEnd() {
    if (this.#reportSkips()) process.exitCode = 1
  }

  /**
   * @param {import('@playwright/test/reporter').TestCase} test
   * @param {import('@playwright/test/reporter').TestResult} result
   */
  onTestEnd(test, result) {
    if (result.status === 'skipped') this.#skipped.push(test.title)
  }

  onEnd() {
    return this.#reportSkips() ? { status: 'failed' } : undefined
  }

  #reportSkips() {
    if (process.env.CI !== 'true' || this.#skipped.length === 0) return false
    console.error(`No test may skip in CI, but these did:\n  ${this.#skipped.join('\n  ')}`)
    return true
  }
}
