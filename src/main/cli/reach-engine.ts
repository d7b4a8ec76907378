import { fork } from 'node:child_process'
import { homedir } from 'node:os'
import { parse } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { StartReport } from '../engine/one-shot.ts'
import { Connection, type Listener } from '../engine/socket/connection.ts'

const RETRY_MS = 50

export interface Whereabouts {
  dataFolder: string
  /** The built `one-shot.ts`. */
  oneShotEntry: string
}

/** A one-shot engine on its way up. It waits while another engine holds the data folder. */
class Candidate {
  failure: Error | undefined
  /** Resolves when it listens, fails or ends. */
  readonly news: Promise<void>
  readonly release: () => void

  constructor({ dataFolder, oneShotEntry }: Whereabouts) {
    // Other commands may come to use it, so it is outside this one's process group and folder.
    // That also keeps Ctrl+C from killing a database load half-way.
    const child = fork(oneShotEntry, [dataFolder], {
      detached: true,
      cwd: parse(homedir()).root,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    this.release = () => {
      if (child.connected) child.disconnect()
      child.unref()
    }
    this.news = new Promise((resolve) => {
      const fail = (message: string): void => resolve(void (this.failure ??= new Error(message)))
      child.on('message', (report: StartReport) =>
        report.type === 'failed' ? fail(report.message) : resolve(),
      )
      child.on('error', (error) => fail(`Belay could not be started: ${error.message}`))
      child.on('close', (status, signal) =>
        fail(`Belay stopped as it started (${signal ?? `exit code ${status}`}).`),
      )
    })
  }
}

/** Connects to the data folder's engine, and starts one if there is none. Null once `signal` aborts. */
export async function reachEngine(
  whereabouts: Whereabouts,
  listener: Listener,
  signal: AbortSignal,
): Promise<Connection | null> {
  let candidate: Candidate | undefined
  let news: Promise<unknown>[] = []
  try {
    while (!signal.aborted) {
      const connection = await Connection.open(whereabouts.dataFolder, listener, signal)
      if (connection || signal.aborted) return connection
      if (candidate?.failure) throw candidate.failure
      if (!candidate) {
        candidate = new Candidate(whereabouts)
        news = [candidate.news.then(() => (news = []))]
      }
      await Promise.race([...news, delay(RETRY_MS)])
    }
    return null
  } finally {
    candidate?.release()
  }
}
