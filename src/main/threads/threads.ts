import type { Notice } from '../../shared/items.ts'
import type { ThreadSummary } from '../../shared/workspace.ts'
import { AGENTS, findAgents } from '../agents/index.ts'
import type { EngineContext } from '../engine/context.ts'
import type { ThreadControl, ThreadHistory } from '../history/types.ts'
import { foldersOverlap } from '../projects/paths.ts'
import { createDiffer } from '../review/differ.ts'
import { FolderHolds } from './folder-holds.ts'
import { recoverThreads } from './recovery.ts'
import { Runner } from './runner.ts'
import type { ActionWatcher, ThreadServices } from './services.ts'
import { ThreadModel } from './thread-model.ts'

/** All threads. Each gets its runner when it is first used. */
export class Threads<History extends ThreadHistory = ThreadHistory> implements ThreadControl {
  readonly history: History
  readonly #services: ThreadServices
  readonly #runners = new Map<string, Runner>()
  #onScreen: string | null = null
  #closing = false

  constructor(context: EngineContext, createHistory: (threads: ThreadControl) => History) {
    this.history = createHistory(this)
    this.#services = {
      ...context,
      history: this.history,
      holds: new FolderHolds(),
      differ: createDiffer(),
      watchers: [],
      isOnScreen: (threadId) => threadId === this.#onScreen,
    }
  }

  watchActions(watcher: ActionWatcher): void {
    this.#services.watchers.push(watcher)
  }

  recover(): void {
    recoverThreads(this.#services.store, (id) => this.runner(id).thread)
  }

  runner(threadId: string): Runner {
    const runner =
      this.#runners.get(threadId) ?? new Runner(new ThreadModel(this.#services, threadId))
    this.#runners.set(threadId, runner)
    runner.thread.closing ||= this.#closing
    return runner
  }

  list(): ThreadSummary[] {
    return this.#services.store.threads
      .list()
      .map((stored) => this.#runners.get(stored.id)?.thread.summary() ?? stored)
  }

  async create(projectId: string): Promise<ThreadSummary> {
    const { store } = this.#services
    const agentId = await this.#firstAgentFound()
    const choices = store.projects.choices(projectId)
    const unused = store.threads
      .inProject(projectId)
      .find(({ empty, archived }) => empty && !archived)
    const { thread } = this.runner(unused?.id ?? store.threads.create(projectId, agentId, choices))
    store.threads.touch(thread.id)
    thread.choose(choices)
    thread.announce()
    return thread.summary()
  }

  setOnScreen(threadId: string | null): void {
    this.#onScreen = threadId
    const { threads } = this.#services.store
    if (!threadId || !threads.find(threadId)?.unread) return
    threads.mark(threadId, { unread: false })
    this.runner(threadId).thread.changed()
  }

  async trustChanged(projectId: string): Promise<void> {
    await Promise.all(this.#inProject(projectId).map((runner) => runner.trustChanged()))
  }

  async shutDownProject(projectId: string): Promise<void> {
    await Promise.all(this.#inProject(projectId).map((runner) => runner.shutDown()))
  }

  busyIn(projectId: string): { threadId: string; title: string }[] {
    return this.#busyIn(projectId).map(({ thread }) => ({
      threadId: thread.id,
      title: thread.summary().title,
    }))
  }

  async stopAllIn(projectId: string): Promise<void> {
    await Promise.all(this.#busyIn(projectId).map((runner) => runner.shutDown()))
  }

  holding<Value>(projectId: string, work: () => Promise<Value>): Promise<Value> {
    const { holds, store } = this.#services
    return holds.holding(store.projects.get(projectId).folder, work)
  }

  markReverted(itemId: string, reverted: boolean): void {
    const { threadId } = this.#services.store.items.locate(itemId)
    this.runner(threadId).thread.transcript.update(itemId, ['action', 'turn-end'], { reverted })
  }

  addNotice(threadId: string, notice: Notice): void {
    this.runner(threadId).thread.addNotice(notice)
  }

  tellAgent(threadId: string, note: string): void {
    const { thread } = this.runner(threadId)
    thread.remember({ notes: [...thread.memory.notes, note] })
  }

  async deleteThread(threadId: string): Promise<void> {
    const { store, events } = this.#services
    await this.runner(threadId).close()
    await this.history.forgetThread(threadId)
    this.#runners.delete(threadId)
    store.threads.delete(threadId)
    events.emit('thread.deleted', { threadId })
  }

  async close(): Promise<void> {
    const { differ, events } = this.#services
    this.#closing = true
    const closing = [...this.#runners.values()].map((runner) => runner.close())
    for (const result of await Promise.allSettled(closing)) {
      if (result.status === 'rejected') events.report('A thread could not be saved', result.reason)
    }
    await differ.close()
  }

  async #firstAgentFound(): Promise<string> {
    // Looking means waiting for the login shell, which is pointless with nothing to choose from.
    if (AGENTS.length === 1) return AGENTS[0].id
    const { environment, store } = this.#services
    const installs = await findAgents(await environment(), store.settings.read())
    return (installs.find(({ path }) => path !== null) ?? AGENTS[0]).id
  }

  #inProject(projectId: string): Runner[] {
    return [...this.#runners.values()].filter(({ thread }) => thread.projectId === projectId)
  }

  #busyIn(projectId: string): Runner[] {
    const { folder } = this.#services.store.projects.get(projectId)
    return [...this.#runners.values()].filter(
      ({ thread }) => thread.busy && foldersOverlap(thread.folder, folder),
    )
  }
}
