import { CAST } from './cast.ts'
import { Dice } from './dice.ts'

const VICTIMS = ['app', 'renderer', 'agent', 'store'] as const
type Victim = (typeof VICTIMS)[number]

const IN_A_TURN = ['checkpoint', 'starting', 'streaming', 'approval', 'edit', 'command'] as const
export type TurnMoment = (typeof IN_A_TURN)[number]
/** `recovery` is the start that follows a kill of the app. */
type Moment = TurnMoment | 'restore' | 'recovery'

export interface Kill {
  victim: Victim
  moment: Moment
  /** The thread whose moment it is. An agent or a store that is killed is this thread's. */
  lead: number
  /** Other threads that move on meanwhile. */
  released: number[]
  afterMs: number
}

/** Dealt again and again. A kill of the app or of an agent costs the most, in agents to start. */
const DECK: Victim[] = [...VICTIMS, ...VICTIMS, 'renderer', 'store']

function momentFor(dice: Dice, victim: Victim, previous: Kill | undefined): Moment {
  const isDown = previous?.victim === 'app' && previous.moment !== 'restore'
  if (isDown && (victim === 'app' || victim === 'renderer') && dice.percent(50)) return 'recovery'
  // A restore stops the folder's agents first.
  return victim !== 'agent' && dice.percent(15) ? 'restore' : dice.pick(IN_A_TURN)
}

export function planKills(seed: number, count: number): Kill[] {
  const dice = new Dice(seed, 'kills')
  const threads = [...CAST.keys()]
  const withProcess = threads.filter((index) => CAST[index]?.agent.program)
  const builtIn = threads.filter((index) => !withProcess.includes(index))
  const kills: Kill[] = []
  while (kills.length < count) {
    for (const victim of dice.shuffled(DECK)) {
      const moment = momentFor(dice, victim, kills.at(-1))
      const lead = dice.pick(victim === 'agent' || dice.percent(20) ? withProcess : builtIn)
      const released = threads.filter(() => dice.percent(10))
      const afterMs = dice.below({ recovery: 400, restore: 15 }[moment as string] ?? 60)
      kills.push({ victim, moment, lead, released, afterMs })
    }
  }
  return kills.slice(0, count)
}
