import { parentPort } from 'node:worker_threads'
import { buffersIn, type WorkerApi, type WorkerCall, type WorkerReply } from './protocol.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'

/** Answers a `WorkerClient` from inside a worker. */
export function serve(api: WorkerApi): void {
  const port = parentPort
  if (!port) throw new Error('serve() must be called in a worker.')
  const answer = async ({ id, method, args }: WorkerCall): Promise<WorkerReply> => {
    try {
      const run = api[method]
      if (!run) throw new Error(`The worker has no method "${method}".`)
      return { id, value: await run(...(args as never[])) }
    } catch (error) {
      return { id, error: { message: messageOf(error), code: codeOf(error) } }
    }
  }
  port.on('message', (call: WorkerCall) => {
    void answer(call).then((reply) =>
      port.postMessage(reply, 'value' in reply ? buffersIn(reply.value) : []),
    )
  })
}
