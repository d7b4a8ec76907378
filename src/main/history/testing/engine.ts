import { join } from 'node:path'
import { Events } from '../../engine/events.ts'
import { openStore } from '../../store/index.ts'
import { Threads } from '../../threads/threads.ts'
import { createHistory } from '../index.ts'

/** History with real threads around it, and no agent. */
export function openEngine(dataFolder: string) {
  const store = openStore(join(dataFolder, 'belay.sqlite'))
  const events = new Events()
  const env = { PATH: process.env.PATH ?? '', HOME: dataFolder }
  const context = { dataFolder, store, events, environment: async () => env }
  const threads = new Threads(context, (control) => createHistory(context, control))
  const { history } = threads
  async function close() {
    await threads.close()
    await history.close()
    store.db.close()
  }
  return { store, events, threads, history, close }
}
