import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../src/shared/errors.ts'
import { CAST } from './cast.ts'
import * as checks from './checks.ts'
import { Killer } from './killer.ts'
import { Person } from './person.ts'
import { planKills } from './plan.ts'
import { workOf, type Report, type Work } from './report.ts'
import { openProjects, openThread, type Project, type Stage } from './stage.ts'

const EXPECTED_FAILURES = /^(Claude Code|Codex)( crashed|'s saved session is gone)$/

/** One run: set up, kill, let the work end, and check. */
export class Soak {
  readonly #stage: Stage
  readonly #log: (line: string) => void
  readonly #people: Person[] = []
  readonly #killer: Killer
  readonly #faults: string[] = []
  readonly #work: Work[] = []
  #projects: Project[] = []
  #restored = 0

  constructor(stage: Stage, log: (line: string) => void) {
    this.#stage = stage
    this.#log = log
    this.#killer = new Killer(stage, this.#people)
  }

  async run(kills: number): Promise<Report> {
    const { app, model, patience, seed } = this.#stage
    try {
      await this.#setUp()
      await this.#kill(kills)
      await this.#checkThreads()
      await this.#checkCheckpoints()
      await this.#checkRemains()
    } catch (error) {
      this.#faults.push(messageOf(error), ...this.#people.map((person) => person.describe()))
    } finally {
      patience.fail(new Error('The run is over.'))
      app.abandon()
      model.close()
    }
    return {
      ...{ seed, kills: this.#killer.landed, work: this.#work, restored: this.#restored },
      ...{ answeredCalls: app.answeredCalls, slowestCall: app.slowestCall },
      alerts: app.alerts.length,
      faults: [
        ...this.#faults,
        ...checks.checkAlerts(app.alerts),
        ...app.pageErrors.map((text) => `The page threw: ${text}`),
      ],
    }
  }

  async #setUp(): Promise<void> {
    const stage = this.#stage
    const { app, patience } = stage
    app.on('event', ({ name, payload }) => {
      if (name === 'problem') this.#faults.push(`Belay reported: ${payload.message}`)
      if (name !== 'thread.attention' || payload.cause !== 'failed') return
      // Its person would send message after message in vain.
      if (!EXPECTED_FAILURES.test(payload.text))
        patience.fail(new Error(`A turn in thread ${payload.threadId} failed: ${payload.text}`))
    })
    app.launch()
    await app.ready()
    await app.call('settings.update', { patch: stage.agentSettings })
    this.#projects = await openProjects(stage)
    for (const index of CAST.keys()) {
      const person = new Person(stage, await openThread(stage, this.#projects, index))
      await person.send()
      person.work().catch((error: unknown) => patience.fail(error))
      this.#people.push(person)
    }
  }

  async #kill(count: number): Promise<void> {
    for (const [index, planned] of planKills(this.#stage.seed, count).entries()) {
      this.#log(`Kill ${index + 1}: ${planned.victim} at ${planned.moment}, thread ${planned.lead}`)
      await this.#killer.carryOut(planned)
    }
    await this.#killer.revive()
  }

  async #checkThreads(): Promise<void> {
    const stage = this.#stage
    const { app, patience, root } = stage
    this.#log('Letting the threads finish')
    for (const person of this.#people) person.finish()
    const check = async (person: Person): Promise<void> => {
      await patience.until(`${person.seat.title} to stop working`, () => person.isIdle)
      this.#faults.push(...(await checks.checkTakesMessage(stage, person)))
      const items = await checks.itemsOf(stage, person)
      this.#faults.push(...checks.checkMessages(person, items), ...checks.checkRows(person, items))
      this.#work.push(workOf(person, items))
    }
    await Promise.all(this.#people.map(check))
    for (const { seat, lastSent } of this.#people) {
      await app.page.show(seat.title)
      await patience.poll(`the window to show ${seat.title}`, () => app.page.shows(lastSent))
    }
    writeFileSync(join(root, 'window.png'), await app.page.screenshot())
  }

  async #checkCheckpoints(): Promise<void> {
    const stage = this.#stage
    const restoreAll = async (project: Project): Promise<void> => {
      const projectId = project.id
      const listed = await stage.app.call('checkpoints.list', { projectId })
      this.#log(`Restoring the ${listed.length} checkpoints of ${project.name}`)
      for (const [index, { id }] of listed.entries()) {
        if (index > 0 && index % 100 === 0) this.#log(`Restored ${index} of ${project.name}`)
        const faults = await checks.checkRestore(stage, project, id)
        this.#faults.push(...faults)
        if (faults.length === 0) this.#restored++
      }
    }
    await Promise.all(this.#projects.map(restoreAll))
  }

  async #checkRemains(): Promise<void> {
    const stage = this.#stage
    // A short run might otherwise end before there is an index to check.
    await stage.patience.poll('the search index to catch up', async () => {
      const results = await stage.app.call('search.query', { asker: 'soak', query: 'Finished' })
      return results?.indexing === null && results.threads.length > 0
    })
    this.#log('Quitting')
    await stage.app.quit()
    this.#faults.push(
      ...(await checks.checkNoProcess(stage)),
      ...checks.checkDatabases(stage),
      ...checks.checkNothingOpen(stage),
      ...this.#projects.flatMap((project) => checks.checkStore(stage, project)),
    )
  }
}
