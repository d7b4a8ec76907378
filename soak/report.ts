import type { Item } from '../src/shared/items.ts'
import type { Landed } from './killer.ts'
import type { Person } from './person.ts'

/** What one thread got done. */
export interface Work {
  agent: string
  counts: Record<string, number>
}

export interface Report {
  seed: number
  kills: Landed[]
  work: Work[]
  restored: number
  /** How many errors the window showed, expected ones included. */
  alerts: number
  answeredCalls: number
  slowestCall: { name: string; ms: number }
  faults: string[]
}

export function workOf({ seat, sends }: Person, items: Item[]): Work {
  const ends = items.filter((item) => item.type === 'turn-end')
  const actions = items.filter((item) => item.type === 'action')
  const done = actions.filter(({ status }) => status === 'done')
  const counts = {
    'messages accepted': sends.filter(({ isAccepted }) => isAccepted).length,
    'sends cut off': sends.filter(({ isAccepted }) => !isAccepted).length,
    'turns finished': ends.filter(({ outcome }) => outcome === 'done').length,
    'turns cut short': ends.filter(({ outcome }) => outcome !== 'done').length,
    edits: done.filter(({ kind }) => kind === 'edit').length,
    commands: done.filter(({ kind }) => kind === 'terminal').length,
    'background commands': actions.filter(({ background }) => background).length,
    approvals: actions.filter(({ allowedBy }) => allowedBy === 'person').length,
  }
  return { agent: seat.agent.agentId, counts }
}

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0)

function killLines(kills: Landed[]): string[] {
  const lines = [...Map.groupBy(kills, ({ victim }) => victim)].map(([victim, own]) => {
    const moments = [...Map.groupBy(own, ({ moment }) => moment)]
    return `  ${victim} ${own.length}: ${moments.map(([at, { length }]) => `${at} ${length}`).join(', ')}`
  })
  const atWork = kills.filter(({ moment }) => moment !== 'recovery')
  const mean = (key: 'turns' | 'requests' | 'queued' | 'background'): string =>
    (sum(atWork.map((kill) => kill[key])) / Math.max(atWork.length, 1)).toFixed(1)
  return [
    `${kills.length} kills, ${kills.filter(({ midWrite }) => midWrite).length} with a restore's journal on disk`,
    ...lines,
    `Under way at a kill, on average: ${mean('turns')} turns, ${mean('requests')} waiting approvals, ${mean('queued')} queued messages, ${mean('background')} background commands`,
  ]
}

function workLines(work: Work[]): string[] {
  return [...Map.groupBy(work, ({ agent }) => agent)].map(([agent, threads]) => {
    const totals = Object.keys(threads[0]?.counts ?? {}).map(
      (what) => `${sum(threads.map(({ counts }) => counts[what] ?? 0))} ${what}`,
    )
    return `${agent} (${threads.length} threads): ${totals.join(', ')}`
  })
}

export function describe(report: Report): string {
  const { kills, work, restored, alerts, answeredCalls, slowestCall, faults } = report
  return [
    ...killLines(kills),
    ...workLines(work),
    `${restored} checkpoints restored and compared`,
    `${alerts} notices read in the window`,
    `${answeredCalls} calls answered; the slowest was ${slowestCall.name}, ${Math.round(slowestCall.ms)} ms`,
    faults.length === 0 ? 'Every check passed.' : 'FAILED:',
    ...faults.map((fault) => `  ${fault}`),
  ].join('\n')
}
