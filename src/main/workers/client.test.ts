import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../testing/temp.ts'
import { WorkerClient } from './client.ts'

test.each([
  ['is busy', 'for (;;);'],
  ['fails', 'throw new Error()'],
])(
  'a worker that %s is not ended in mid-boot, which Electron logs as an error',
  async (_, code) => {
    const client = new WorkerClient<any>(join(tempFolder({ 'a.mjs': code }), 'a.mjs'))
    let hasBooted = false
    process.once('worker', (worker) => worker.once('online', () => (hasBooted = true)))
    const [call] = await Promise.allSettled([client.call('work'), client.close()])
    expect([call.status, hasBooted]).toEqual(['rejected', true])
  },
)
