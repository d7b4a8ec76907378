// Restores a checkpoint, and is killed part-way. Usage: killed-restore.ts DATA_FOLDER CHECKPOINT STEP
import '../../../../bench/module-path.ts'
import { restoreWhole } from './restore-whole.ts'

const [dataFolder, checkpointId, step] = process.argv.slice(2) as [string, string, string]
const { openStore } = await import('../../store/index.ts')
const { Events } = await import('../../engine/events.ts')
const { createHistory } = await import('../index.ts')

const store = openStore(`${dataFolder}/belay.sqlite`)
const environment = async () => ({ PATH: process.env.PATH ?? '', HOME: dataFolder })
const noThreads: any = { busyIn: () => [], holding: (_: string, work: any) => work() }
const history = createHistory({ dataFolder, store, events: new Events(), environment }, noThreads)

const die = () => process.kill(process.pid, 'SIGKILL') as never
const durably = store.db.durably.bind(store.db)
let records = 0
store.db.durably = (work) => {
  if (++records === 2 && step === 'before the record') die()
  const value = durably(work)
  if (step === 'before the files') die()
  return value
}
if (step === 'before the database') history.services.databases.restore = die
await restoreWhole(history, checkpointId)
