import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { databaseFileOf } from '../src/main/engine/data-folder.ts'
import { Dice } from './dice.ts'
import { duringRestore, isMidWrite, nextMoment, waitForStore } from './moments.ts'
import type { Person } from './person.ts'
import type { Kill, TurnMoment } from './plan.ts'
import { folderOf, hasOpen, kill, type Process } from './processes.ts'
import type { Project, Stage } from './stage.ts'

const RECENT_CHECKPOINTS = 12

/** A kill, and what was under way when it landed. */
export interface Landed extends Pick<Kill, 'victim' | 'moment'> {
  turns: number
  requests: number
  queued: number
  background: number
  /** A restore's journal was on disk. */
  midWrite: boolean
}

/** Carries out the plan: waits for each kill's moment, kills, and sees the victim's family go too. */
export class Killer {
  readonly landed: Landed[] = []
  readonly #stage: Stage
  readonly #people: Person[]
  readonly #dice: Dice
  /** The app has been killed, and has yet to be started again. */
  #isDown = false

  constructor(stage: Stage, people: Person[]) {
    this.#stage = stage
    this.#people = people
    this.#dice = new Dice(stage.seed, 'restores')
  }

  async carryOut(planned: Kill): Promise<void> {
    const { app, patience, model } = this.#stage
    const lead = this.#people[planned.lead]
    if (!lead) throw new Error(`There is no thread number ${planned.lead}.`)
    if (planned.moment === 'recovery') return this.#duringStart(planned, lead)
    await this.revive()
    await patience.poll(`a row for ${lead.seat.title}`, () => app.page.show(lead.seat.title))
    await patience.until('all eight threads to be at work', () =>
      this.#people.every(({ state }) => state?.turn),
    )
    for (const index of planned.released) this.#people[index]?.release()
    if (planned.moment === 'restore') await this.#duringRestore(planned, lead)
    else await this.#duringTurn(planned, planned.moment, lead)
    // It would keep each conversation, whole, for every step.
    model.requests.length = 0
  }

  async revive(): Promise<void> {
    if (!this.#isDown) return
    this.#launch()
    await this.#stage.app.ready()
  }

  #launch(): void {
    this.#isDown = false
    this.#stage.app.launch()
  }

  async #duringStart(planned: Kill, lead: Person): Promise<void> {
    const { app, data, patience } = this.#stage
    this.#launch()
    await patience.poll('the start to begin', () => hasOpen(app.pid, databaseFileOf(data)), 10)
    const victim = await this.#find(planned, lead)
    await delay(planned.afterMs)
    await this.#strike(planned, lead, victim)
  }

  async #duringTurn(planned: Kill, moment: TurnMoment, lead: Person): Promise<void> {
    const coming = nextMoment(this.#stage, lead.seat.threadId, moment)
    lead.rush(true)
    await coming
    // A store is killed in the middle of a call, so its thread must go on making some.
    lead.rush(planned.victim === 'store')
    await delay(planned.afterMs)
    const victim = await this.#find(planned, lead)
    lead.rush(false)
    await this.#strike(planned, lead, victim)
  }

  async #duringRestore(planned: Kill, lead: Person): Promise<void> {
    const { project } = lead.seat
    lead.rush(true)
    const victim = await this.#find(planned, lead)
    lead.rush(false)
    const checkpointId = await this.#recentCheckpoint(project)
    await duringRestore(this.#stage, project, checkpointId, async () => {
      await delay(planned.afterMs)
      await this.#strike(planned, lead, victim)
      await this.revive()
    })
  }

  async #recentCheckpoint({ id: projectId }: Project): Promise<string> {
    const { app, patience } = this.#stage
    const age = this.#dice.below(RECENT_CHECKPOINTS)
    return patience.poll('a checkpoint', async () => {
      const list = await app.call('checkpoints.list', { projectId })
      return list[age % list.length]?.id
    })
  }

  #find({ victim }: Kill, { seat }: Person): Promise<Process[]> {
    const { app, patience } = this.#stage
    const { agent, project } = seat
    const isVictim = ({ pid, parent, command }: Process): boolean => {
      if (parent !== app.pid) return false
      if (victim === 'store') return hasOpen(pid, join(project.store, 'belay', 'lock'))
      return Boolean(agent.program?.test(command)) && folderOf(pid) === project.folder
    }
    const strangers = new Set<number>()
    const look = async (): Promise<Process[]> => {
      if (victim === 'agent' || victim === 'store')
        return app.lineage.living(strangers).filter(isVictim)
      const wanted = victim === 'app' ? [app.pid] : await app.page.rendererPids()
      return app.lineage.living().filter(({ pid }) => wanted.includes(pid))
    }
    const some = (found: Process[]): Process[] | null => (found.length > 0 ? found : null)
    return patience.poll(`the ${victim}'s process`, () => look().then(some), 10)
  }

  async #strike({ victim, moment }: Kill, { seat }: Person, targets: Process[]): Promise<void> {
    const { app, patience } = this.#stage
    const states = this.#people.flatMap(({ state }) => state ?? [])
    const landed = {
      ...{ victim, moment, midWrite: isMidWrite(seat.project) },
      turns: states.filter(({ turn }) => turn).length,
      requests: states.flatMap(({ requests }) => requests).length,
      queued: states.flatMap(({ queue }) => queue).length,
      background: states.flatMap(({ background }) => background).length,
    }
    if (victim === 'app') {
      this.#isDown = true
      await app.kill()
    } else if (!targets.map(({ pid }) => kill(pid)).includes(true)) {
      throw new Error(`The ${victim} had ended by itself.`)
    } else if (victim === 'renderer') {
      app.losePage()
      // A DevTools session that begins while its page is dying may never hear from the next one.
      await patience.poll('a new renderer', async () =>
        (await app.page.rendererPids()).some(
          (id) => id > 0 && !targets.some(({ pid }) => pid === id),
        ),
      )
      await app.ready()
    } else if (victim === 'store') {
      await waitForStore(this.#stage, seat.project)
    } else {
      const marks = targets.map(({ familyMark }) => familyMark)
      const isKin = ({ familyMark }: Process): boolean => marks.includes(familyMark)
      await patience.poll(
        "a killed agent's commands to end",
        () => !app.lineage.living().some(isKin),
      )
    }
    this.landed.push(landed)
  }
}
