import { existsSync } from 'node:fs'
import { TestEngine } from '../../../testing/engine.ts'
import { PIXEL } from '../../../testing/pixel.ts'
import { codexKit } from './kit.ts'

type Setup = NonNullable<Parameters<typeof TestEngine.start>[0]>

export const startCodex = (setup: Setup = {}) => TestEngine.start({ agent: codexKit, ...setup })
export const inFull = { mode: 'full' } as const

export const PNG = Buffer.from(PIXEL, 'base64')

export const exists = (app: TestEngine, file: string) => existsSync(app.path(file))

/** Waits for a command to write its process id to the file. */
export const pidIn = (app: TestEngine, file: string) =>
  app.until(() => exists(app, file) && Number(app.read(file)))

/** Sends a message into the turn in progress. */
export async function steer(app: TestEngine, text: string) {
  await app.send(text)
  await app.call('queue.sendNow', { messageId: (await app.state()).queue[0].id })
}
