import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import type { TestEngine } from '../../../testing/engine.ts'
import { told } from '../../../testing/latest.ts'
import type { Step } from '../../../testing/scripted-model.ts'

let cues = 0

/** Sends a message whose replies are these steps. */
export async function begin(app: TestEngine, ...steps: Step[]) {
  const cue = `Job ${++cues}.`
  app.model.on(cue, ...steps)
  await app.send(cue)
}

/** Runs a whole turn, and gives what the model was last told. */
export async function run(app: TestEngine, ...steps: Step[]) {
  await begin(app, ...steps)
  await app.idle()
  return told(app)
}

/** A web server on loopback, until the test ends. Gives its address. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener)
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}
