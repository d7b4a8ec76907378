import type { TestEngine } from '../../../testing/engine.ts'
import { PIXEL } from '../../../testing/pixel.ts'

/** The latest turn's items. */
export async function lastTurn(app: TestEngine, type?: string) {
  const items = await app.items()
  const turn = items.slice(items.findLastIndex((item) => item.type === 'user'))
  return turn.filter((item) => !type || item.type === type)
}

export const rows = async (app: TestEngine) =>
  (await lastTurn(app, 'action')).map(({ status, object }) => `${status}: ${object}`)

/** Starts the agent, which on a busy machine can take longer than a wait for an event allows. */
export const started = (app: TestEngine) => app.call('threads.agentOptions')

export async function sendWithImage(app: TestEngine, text: string) {
  const image = await app.call('images.add', { mediaType: 'image/png', base64: PIXEL })
  await app.call('threads.send', { message: { text, images: [image] } })
}
