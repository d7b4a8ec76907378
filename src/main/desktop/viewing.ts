import type { Output } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import type { FirstScreen } from '../../shared/first-screen.ts'
import type { Engine } from '../engine/engine.ts'

const LAST_THREAD = 'lastThread'

/** Which thread is on screen, and which one a page that loads should show. */
export class Viewing {
  threadId: string | null
  readonly #engine: Engine
  readonly #problems: string[]

  constructor(engine: Engine) {
    const { settings } = engine.store
    const last = settings.recall(LAST_THREAD)
    this.threadId = typeof last === 'string' ? last : null
    this.#engine = engine
    this.#problems = [...engine.recovered]
    // Stored again only at a clean exit, so that a thread which hung the app is not reopened.
    settings.rememberIfAble(LAST_THREAD, null)
  }

  show(threadId: string | null): void {
    this.threadId = threadId
    this.#engine.setOnScreen(threadId)
  }

  /** Makes a new thread in this folder the one to show. Resolves with why not, if it can't. */
  async landIn(folder: string): Promise<string | null> {
    const { handlers } = this.#engine
    try {
      const project = await handlers['projects.open']({ folder })
      this.show((await handlers['threads.create']({ projectId: project.id })).id)
      return null
    } catch (error) {
      return messageOf(error)
    }
  }

  /** Keeps a message for the next page that loads. */
  addProblem(message: string): void {
    this.#problems.push(message)
  }

  landing(): Output<'desktop.landing'> {
    const thread = this.#engine.store.threads.find(this.threadId ?? '')
    return { threadId: thread?.id ?? null, problems: this.#problems.splice(0) }
  }

  /** What the next start will show. Null if that is no thread, or if closing is going to change it. */
  async firstScreen(): Promise<FirstScreen | null> {
    const { handlers } = this.#engine
    const workspace = await handlers['workspace.load']({})
    const threadId = workspace.threads.find(({ id }) => id === this.threadId)?.id
    const isBusy = workspace.threads.some(({ status }) => ['working', 'waiting'].includes(status))
    if (!threadId || isBusy) return null
    return { workspace, thread: await handlers['threads.open']({ threadId, peek: true }) }
  }

  rememberForNextStart(): void {
    this.#engine.store.settings.rememberIfAble(LAST_THREAD, this.threadId)
  }
}
