import type { DevTools } from '../bench/threads/devtools.ts'
import type { AppEvent } from '../src/shared/contract/index.ts'
import { messageOf } from '../src/shared/errors.ts'

export class PageLost extends Error {}

interface Evaluated<Value> {
  result: { value: Value }
  exceptionDetails?: Thrown
}

interface Thrown {
  text: string
  exception?: { description?: string }
}

interface Listeners {
  onEvent: (event: AppEvent) => void
  onError: (text: string) => void
  onAlert: (text: string) => void
}

/** What DevTools says of a page that is between two documents or two processes. */
const IN_BETWEEN = /collected|context was destroyed|Cannot find .*context|crashed|navigated/i

/** What recovery finds at a start is no event: it comes with the page's first answer, and is shown. */
const WATCH_ALERTS = `() => {
  const toaster = document.querySelector('[aria-label=Notifications]')
  const told = new WeakSet()
  const tell = () => toaster.querySelectorAll('[role=alert] p').forEach((alert) => {
    if (!told.has(alert)) tellSoak(JSON.stringify({ alert: alert.textContent }))
    told.add(alert)
  })
  new MutationObserver(tell).observe(toaster, { childList: true })
  tell()
}`

/** False until the sidebar is drawn. It may run twice in a page, if its first answer is lost. */
const JOIN = `Boolean(
  document.querySelector('nav') && globalThis.tellSoak &&
  (globalThis.isJoined ??= [(${WATCH_ALERTS})(), belay.subscribe((event) => tellSoak(JSON.stringify(event)))])
)`

const LOOK = `location.href + ' reads: ' + document.body?.innerText.slice(0, 300)`

/** A session that begins while its page is dying may never hear from the next one. */
const SESSION_PATIENCE_MS = 5000

const describe = ({ exception, text }: Thrown): string => exception?.description ?? text

/** The window's page. Playwright gives a page up for good once it has crashed, so this uses DevTools. */
export class Page {
  /** What kept the latest `join` from succeeding. */
  obstacle = ''
  readonly #devTools: DevTools
  #sessionId: string | undefined
  readonly #pending = new Set<(reason: Error) => void>()

  constructor(devTools: DevTools, { onEvent, onError, onAlert }: Listeners) {
    this.#devTools = devTools
    devTools.on('Runtime.bindingCalled', ({ payload }: { payload: string }) => {
      const told = JSON.parse(payload) as AppEvent | { alert: string }
      if ('alert' in told) onAlert(told.alert)
      else if (this.#sessionId) onEvent(told)
    })
    devTools.on('Runtime.exceptionThrown', ({ exceptionDetails }: { exceptionDetails: Thrown }) =>
      onError(describe(exceptionDetails)),
    )
  }

  /** Starts to hear the events of a new page. False while there is none. */
  async join(): Promise<boolean> {
    let giveUp: NodeJS.Timeout | undefined
    try {
      this.#sessionId = await this.#attach()
      this.obstacle = 'There is no page.'
      if (!this.#sessionId) return false
      giveUp = setTimeout(() => this.lose(new PageLost()), SESSION_PATIENCE_MS)
      await this.#send('Runtime.enable')
      await this.#send('Runtime.addBinding', { name: 'tellSoak' })
      if (await this.evaluate<boolean>(JOIN)) return true
      this.obstacle = await this.evaluate<string>(LOOK)
    } catch (error) {
      this.obstacle = error instanceof PageLost ? 'The page gives no answer.' : messageOf(error)
      if (!(error instanceof PageLost) && !IN_BETWEEN.test(messageOf(error))) throw error
    } finally {
      clearTimeout(giveUp)
    }
    this.lose(new PageLost())
    return false
  }

  lose(reason: PageLost): void {
    const sessionId = this.#sessionId
    this.#sessionId = undefined
    for (const reject of this.#pending) reject(reason)
    // There is no answer if the whole app was killed.
    void Promise.allSettled([this.#devTools.send('Target.detachFromTarget', { sessionId })])
  }

  async evaluate<Value>(expression: string): Promise<Value> {
    const params = { expression, awaitPromise: true, returnByValue: true }
    const reply = await this.#send<Evaluated<Value>>('Runtime.evaluate', params)
    if (reply.exceptionDetails) throw new Error(describe(reply.exceptionDetails))
    return reply.result.value
  }

  /** Clicks a thread's row in the sidebar. False if there is none. */
  show(title: string): Promise<boolean> {
    return this.evaluate(`[...document.querySelectorAll('nav button')]
      .filter((row) => row.title === ${JSON.stringify(title)})
      .map((row) => row.click()).length > 0`)
  }

  shows(text: string): Promise<boolean> {
    return this.evaluate(
      `document.querySelector('main').innerText.includes(${JSON.stringify(text)})`,
    )
  }

  async screenshot(): Promise<Buffer> {
    const { data } = await this.#send<{ data: string }>('Page.captureScreenshot')
    return Buffer.from(data, 'base64')
  }

  /** Chromium may keep a spare one beside the page's, and nothing tells which is which. */
  async rendererPids(): Promise<number[]> {
    type Processes = { processInfo: { type: string; id: number }[] }
    const { processInfo } = await this.#devTools.send<Processes>('SystemInfo.getProcessInfo')
    return processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id)
  }

  async #attach(): Promise<string | undefined> {
    type Targets = { targetInfos: { targetId: string; type: string; url: string }[] }
    const { targetInfos } = await this.#devTools.send<Targets>('Target.getTargets')
    const page = targetInfos.find(({ type, url }) => type === 'page' && url.startsWith('belay:'))
    if (!page) return undefined
    const params = { targetId: page.targetId, flatten: true }
    return (await this.#devTools.send<{ sessionId: string }>('Target.attachToTarget', params))
      .sessionId
  }

  #send<Result>(method: string, params: object = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#pending.add(reject)
      void this.#devTools
        .send<Result>(method, params, this.#sessionId)
        .then(resolve, reject)
        .finally(() => this.#pending.delete(reject))
    })
  }
}
