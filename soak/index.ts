// Run by scripts/soak.mjs and e2e/soak.spec.ts, on Electron's Node. Usage: index.ts BUILD SEED KILLS
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Patience } from './patience.ts'
import { describe } from './report.ts'
import { Soak } from './soak.ts'
import { buildStage } from './stage.ts'

/** Far more than a run takes, since the machine may be shared. */
const LIMIT_MS = { base: 600_000, perKill: 60_000 }

const [build = '', ...numbers] = process.argv.slice(2)
const [seed = 0, kills = 0] = numbers.map(Number)
const root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-soak-')))
const patience = new Patience()
const log = (line: string): void =>
  console.log(`${(performance.now() / 1000).toFixed(1).padStart(7)} s  ${line}`)

const limitMs = Math.min(LIMIT_MS.base + kills * LIMIT_MS.perKill, 2 ** 31 - 1)
setTimeout(() => patience.fail(new Error(`The run took over ${limitMs / 1000} s.`)), limitMs)
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => patience.fail(new Error(`The run was stopped by ${signal}.`)))
}

log(`Seed ${seed}, ${kills} kills, in ${root}`)
const stage = await buildStage({ seed, root, patience, build: resolve(build) })
const report = await new Soak(stage, log).run(kills)
log('Done')
console.log(describe(report))
if (report.faults.length === 0) {
  rmSync(root, { recursive: true, force: true, maxRetries: 5 })
} else {
  console.log(`Its data, projects and app.log are kept in ${root}.`)
  console.log(`To repeat it: npm run soak -- --seed ${seed} --kills ${kills}`)
}
// A failure can leave waits behind that nothing will end.
process.stdout.write('', () => process.exit(report.faults.length === 0 ? 0 : 1))
