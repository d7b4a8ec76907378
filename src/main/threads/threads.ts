import { rm } from 'node:fs/promises'
import type { Notice } from '../../shared/items.ts'
import type { Settings } from '../../shared/settings.ts'
import type { ThreadSummary } from '../../shared/workspace.ts'
import { agentsFor, firstAgentFound, offeredAgents } from '../agents/index.ts'
import { agentStateFolder } from '../engine/agent-state.ts'
import type { EngineContext } from '../engine/context.ts'
import type { ThreadControl, ThreadHistory } from '../history/types.ts'
import { foldersOverlap } from '../projects/paths.ts'
import { createDiffer } from '../review/differ.ts'
import { FolderHolds } from './folder-holds.ts'
import { recoverIdleThreads, recoverThreads } from './recovery.ts'
import { Runner } from './runner.ts'
import type { ActionWatcher, ThreadServices } from './services.ts'
import { ThreadModel } from './thread-model.ts'

/** All threads. Each gets its runner when it is first used. */
export class Threads<History extends ThreadHistory = ThreadHistory> implements ThreadControl {
  readonly history: History
  readonly #services: ThreadServices
  readonly #runners = new Map<string, Runner>()
  /** By viewer: the window, and each browser. */
  readonly #onScreen = new Map<string, string>()
  #closing = false

  constructor(
    context: EngineContext,
    createHistory: (threads: ThreadControl) => History,
    searchChats: ThreadServices['searchChats'],
  ) {
    this.history = createHistory(this)
    this.#services = {
      ...context,
      history: this.history,
      holds: new FolderHolds(),
      differ: createDiffer(),
      watchers: [],
      planChecks: [],
      searchChats,
      proposeTask: () => Promise.reject(new Error('Tasks cannot be scheduled here.')),
      isOnScreen: (threadId) => [...this.#onScreen.values()].includes(threadId),
    }
    this.#followAgentSettings(context)
  }

  /** Agents read their settings and keys once, when they start. */
  #followAgentSettings({ store, events }: EngineContext): void {
    const partOf = ({ agentPaths, customAgents, mcpServers, builtin }: Settings): string =>
      JSON.stringify([agentPaths, customAgents, mcpServers, builtin])
    let known = partOf(store.settings.read())
    events.subscribe(({ name, payload }) => {
      const now = name === 'settings.changed' ? partOf(payload) : known
      if (now === known && name !== 'secrets.changed') return
      known = now
      for (const { connection } of this.#runners.values()) connection.outdate()
    })
  }

  watchActions(watcher: ActionWatcher): void {
    this.#services.watchers.push(watcher)
  }

  watchPlanning(check: ThreadServices['planChecks'][number]): void {
    this.#services.planChecks.push(check)
  }

  offerScheduling(proposeTask: ThreadServices['proposeTask']): void {
    this.#services.proposeTask = proposeTask
  }

  recover(): void {
    recoverThreads(this.#services.store, (id) => this.runner(id).thread)
  }

  recoverIdle(): void {
    recoverIdleThreads(this.#services.store, (id) => this.runner(id).thread)
  }

  /** Ends the work of one project's threads at once, or that of all. */
  halt(failure: Notice, projectId?: string): void {
    const runners = projectId ? this.#inProject(projectId) : this.#runners.values()
    for (const runner of runners) runner.halt(failure)
  }

  /** Ends these projects' agents, and has their threads read afresh once `change` has run. */
  async reloadAround(projectIds: string[], change: () => void): Promise<void> {
    const loaded = (): Runner[] => projectIds.flatMap((id) => this.#inProject(id))
    await Promise.all(loaded().map((runner) => runner.shutDown()))
    for (const { thread } of loaded()) {
      if (thread.heldBecause) throw new Error(thread.heldBecause)
      if (thread.busy) throw new Error('A thread has just started there. Stop it first.')
    }
    change()
    for (const { thread } of loaded()) {
      thread.closing = true
      thread.retire()
      this.#runners.delete(thread.id)
    }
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
    const agentId = await this.agentFor(projectId)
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

  async setAgent(threadId: string, agentId: string): Promise<void> {
    const { threads, settings } = this.#services.store
    const { thread, connection, trust } = this.runner(threadId)
    if (!agentsFor(settings.read()).some(({ id }) => id === agentId)) {
      throw new Error(`There is no agent called "${agentId}".`)
    }
    if (thread.agent.id === agentId) return
    if (!threads.get(threadId).empty || thread.memory.queue.length > 0) {
      throw new Error('This thread has begun. Continue it with another agent instead.')
    }
    // A picker may have started the earlier agent.
    void connection.close()
    threads.setAgent(threadId, agentId)
    thread.remember({ resume: null, forking: false, context: null, limits: [] })
    thread.choose({ model: null, effort: null })
    thread.announce()
    await trust.check()
  }

  setOnScreen(threadId: string | null, viewer = 'window'): void {
    if (threadId) this.#onScreen.set(viewer, threadId)
    else this.#onScreen.delete(viewer)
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

  /** The same, once nothing else holds that folder or one that overlaps it. */
  holdingAlone<Value>(projectId: string, work: () => Promise<Value>): Promise<Value> {
    const { holds, store } = this.#services
    return holds.holdingAlone(store.projects.get(projectId).folder, work)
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
    const { store, events, dataFolder } = this.#services
    await this.runner(threadId).close()
    await this.history.forgetThread(threadId)
    this.#runners.delete(threadId)
    store.threads.delete(threadId)
    events.emit('thread.deleted', { threadId })
    await rm(agentStateFolder(dataFolder, threadId), { recursive: true, force: true })
  }

  /** The first step of closing: from now on no thread takes a message or starts an agent. */
  refuseWork(): void {
    this.#closing = true
    for (const { thread } of this.#runners.values()) thread.closing = true
  }

  async close(): Promise<void> {
    const { differ, events } = this.#services
    this.refuseWork()
    const closing = [...this.#runners.values()].map((runner) => runner.close())
    for (const result of await Promise.allSettled(closing)) {
      if (result.status === 'rejected') events.report('A thread could not be saved', result.reason)
    }
    await differ.close()
  }

  /** The one last chosen in the project, else the first that is installed. */
  async agentFor(projectId: string): Promise<string> {
    const { environment, store } = this.#services
    const settings = store.settings.read()
    const chosen = store.settings.recall(`agent:${projectId}`)
    const kept = offeredAgents(settings).find(({ id }) => id === chosen)
    return kept?.id ?? (await firstAgentFound(await environment(), settings)).id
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
