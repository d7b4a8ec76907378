import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { median, timed } from '../measure.ts'
import { importRatio } from './import.ts'
import { cpuMs, pssBytes } from './processes.ts'
import { inTurns, open, Rig, type Figure, type Opened } from './rig.ts'
import type { Seeded } from './seed.ts'
import { RARE_WORD } from './thread-writer.ts'
import { CONTROL, type Window } from './window.ts'

const MB = 1_000_000
const QUERIES = { 'a rare word': RARE_WORD, 'a common word': 'return', 'two letters': 'er' }

const ms = (value: number): string => `${value.toFixed(0)} ms`

export async function start(seed: Seeded, samples = 9): Promise<Figure> {
  using rig = new Rig(seed)
  let starts = 0
  const own = (): Promise<number> =>
    rig.belay(async (window) => {
      await window.probe('listed')
      // Each start has its own letter, since the draft keeps those before.
      const letter = String.fromCharCode(97 + (starts++ % 26))
      await window.press(letter)
      await window.probe('typed', letter)
      const took = performance.now() - window.startedAt
      await window.probe('summarized')
      return took
    })
  const empty = (): Promise<number> =>
    rig.empty(async (window) => {
      await window.probe('drawn')
      return performance.now() - window.startedAt
    })
  const first = await inTurns(1, own, empty)
  const ownUnsaved = (): Promise<number> => {
    rig.forgetFirstScreen()
    return own()
  }
  const usual = await inTurns(samples, own, empty)
  const unsaved = await inTurns(samples, ownUnsaved, empty)
  const notes = [
    `The very first start, with no caches: ${ms(first.value)} / ${ms(first.baseline)}.`,
    `With no saved first screen: ${ms(unsaved.value)} / ${ms(unsaved.baseline)}.`,
  ]
  return { ...usual, unit: 'ms', notes }
}

export async function opening(seed: Seeded, samples = 9): Promise<Figure> {
  using rig = new Rig(seed)
  return await rig.belay(async (window) => {
    await window.probe('summarized')
    const times = { long: [] as Opened[], short: [] as Opened[] }
    const sample = (name: keyof typeof times) => async (): Promise<number> => {
      // Both come from the same thread.
      await open(window, seed.others[0])
      const opened = await open(window, seed[name])
      times[name].push(opened)
      return opened.ms
    }
    const medians = await inTurns(samples, sample('long'), sample('short'))
    const later = (all: Opened[]): string => ms(median(all.map(({ summariesMs }) => summariesMs)))
    const [first = { ms: NaN, summariesMs: NaN }] = times.long
    const notes = [
      `The timeline and the changed files follow, by ${later(times.long)} / ${later(times.short)}.`,
      `The first time: ${ms(first.ms)}, and those by ${ms(first.summariesMs)}.`,
    ]
    return { ...medians, unit: 'ms', notes }
  })
}

/** Each window is alone while it is measured, or the two would share the runtime's pages. */
export async function memory(seed: Seeded, samples = 1): Promise<Figure> {
  using rig = new Rig(seed)
  const readings = async ({ pid }: Window): Promise<number> => {
    const values = []
    for (let reading = 0; reading < 5; reading++)
      values.push(await delay(200).then(() => pssBytes(pid)))
    return median(values) / MB
  }
  const notes: string[] = []
  const own = (): Promise<number> =>
    rig.belay(async (window) => {
      await window.probe('summarized')
      await open(window, seed.long)
      const scrolled = await timed(() => window.probe<{ rows: number }>('scrollUp'))
      notes.push(`${scrolled.value.rows} rows were drawn, in ${(scrolled.ms / 1000).toFixed(0)} s.`)
      return readings(window)
    })
  const empty = (): Promise<number> =>
    rig.empty((window) => window.probe('drawn').then(() => readings(window)))
  return { ...(await inTurns(samples, own, empty)), unit: 'MB', notes }
}

function grep(query: string, file: string): { ms: number; lines: number } {
  const begun = performance.now()
  const env = { PATH: '/usr/bin:/bin', LC_ALL: 'C.UTF-8' }
  const { stdout, status } = spawnSync('grep', ['-ci', query, file], { env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`grep did not find "${query}".`)
  return { ms: performance.now() - begun, lines: Number(stdout) }
}

/** Each query is put in whole, from the thread's end, into a find bar that has just opened. */
export async function find(seed: Seeded, samples = 5): Promise<Figure> {
  using rig = new Rig(seed)
  return await rig.belay(async (window) => {
    const search = async (query: string): Promise<{ ms: number; count: number }> => {
      await window.press('f', CONTROL)
      await window.probe('findOpened')
      const found = window.probe<{ ms: number; count: number }>('found')
      await window.probe('drawn')
      await window.send('Input.insertText', { text: query })
      const result = await found
      await window.probe('leaveFind')
      await window.probe('shown', seed.long)
      return result
    }
    await window.probe('summarized')
    await open(window, seed.long)
    const cold = await search('ok')
    const rows = Object.entries(QUERIES).map(([name, query]) => ({
      ...{ name, query, own: [] as number[], grep: [] as number[] },
    }))
    for (let sample = 0; sample < samples; sample++) {
      for (const row of rows) {
        const [base, own] = [grep(row.query, seed.text), await search(row.query)]
        if (own.count < base.lines) throw new Error(`Find missed some of "${row.query}".`)
        row.grep.push(base.ms)
        row.own.push(own.ms)
      }
    }
    const all = rows.map(({ name, own, grep }) => ({
      name,
      value: median(own),
      baseline: median(grep),
    }))
    const worst = all.reduce((a, b) => (b.value / b.baseline > a.value / a.baseline ? b : a))
    const notes = [
      ...all.map(({ name, value, baseline }) => `For ${name}: ${ms(value)} / ${ms(baseline)}.`),
      `The text is ${(statSync(seed.text).size / MB).toFixed(0)} MB.`,
      `The first query, just after the thread was opened for the first time ever: ${ms(cold.ms)}.`,
    ]
    return { value: worst.value, baseline: worst.baseline, unit: 'ms', notes }
  })
}

/** The window shows the thread while it is stored. */
export async function importing(bytes = 200 * MB, runs = 3): Promise<Figure> {
  const firstScreens: number[] = []
  const { importMs, parseMs } = await importRatio(
    async (path) => {
      using rig = new Rig()
      return await rig.belay(async (window) => {
        await window.probe('welcomed')
        const { ms, value } = await timed(async () => {
          const running = window.call('imports.run', { paths: [path] })
          const shown = window.probe<number>('showImported').then((ms) => firstScreens.push(ms))
          return (await Promise.all([running, shown]))[0]
        })
        const [thread] = value.threads
        if (!thread) throw new Error(value.problems.join(' '))
        return { ms, actions: thread.actions, outputTokens: thread.outputTokens }
      })
    },
    { bytes, runs },
  )
  const notes = [`The first rows show after ${ms(median(firstScreens))}.`]
  return { value: importMs, baseline: parseMs, unit: 'ms', notes }
}

/** The share of one core that all processes use, with the long thread on screen and the caret in its box. */
export async function idleCpu(seed: Seeded): Promise<{ own: number; empty: number }> {
  using rig = new Rig(seed)
  const share = async ({ pid }: Window): Promise<number> => {
    await delay(2000)
    const before = cpuMs(pid)
    const { ms } = await timed(() => delay(5000))
    return (cpuMs(pid) - before) / ms
  }
  const own = await rig.belay(async (window) => {
    await window.probe('summarized')
    await open(window, seed.long)
    await window.call('find.prepare', { threadId: seed.long.id })
    return share(window)
  })
  return { own, empty: await rig.empty(share) }
}
