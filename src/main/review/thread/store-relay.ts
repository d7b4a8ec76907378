// The report is worked out in a worker, but only the main thread may talk to a checkpoint store.
import { BroadcastChannel } from 'node:worker_threads'
import { messageOf } from '../../../shared/errors.ts'
import type { FolderStore } from '../../history/disk/types.ts'

export type StoreReader = Pick<FolderStore, 'changes' | 'countLines' | 'diff'>

interface Question {
  id: number
  projectId: string
  method: keyof StoreReader
  argument: unknown
}

type Answer = { id: number; value: unknown } | { id: number; error: string }

/** On the main thread. Returns a function that stops answering. */
export function answerStoreQuestions(
  channelName: string,
  storeOf: (projectId: string) => Promise<StoreReader>,
): () => void {
  const channel = new BroadcastChannel(channelName).unref()
  let isOpen = true
  const answer = async ({ id, projectId, method, argument }: Question): Promise<Answer> => {
    try {
      return { id, value: await (await storeOf(projectId))[method](argument as never) }
    } catch (error) {
      return { id, error: messageOf(error) }
    }
  }
  channel.onmessage = ({ data }) =>
    void answer(data as Question).then((reply) => isOpen && channel.postMessage(reply))
  return () => {
    isOpen = false
    channel.close()
  }
}

/** In the worker. */
export function relayedStores(channelName: string): (projectId: string) => StoreReader {
  const channel = new BroadcastChannel(channelName)
  const pending = new Map<number, PromiseWithResolvers<unknown>>()
  let nextId = 0
  channel.onmessage = ({ data }) => {
    const answer = data as Answer
    if ('error' in answer) pending.get(answer.id)?.reject(new Error(answer.error))
    else pending.get(answer.id)?.resolve(answer.value)
    pending.delete(answer.id)
  }
  const ask = <Value>(question: Omit<Question, 'id'>): Promise<Value> => {
    const [id, answer] = [nextId++, Promise.withResolvers<unknown>()]
    pending.set(id, answer)
    channel.postMessage({ id, ...question })
    return answer.promise as Promise<Value>
  }
  return (projectId) => ({
    changes: (argument) => ask({ projectId, method: 'changes', argument }),
    countLines: (argument) => ask({ projectId, method: 'countLines', argument }),
    diff: (argument) => ask({ projectId, method: 'diff', argument }),
  })
}
