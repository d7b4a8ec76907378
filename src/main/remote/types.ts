import type { HttpBindings } from '@hono/node-server'
import type { Context, Hono } from 'hono'
import type { Handlers } from '../../shared/contract/define.ts'
import type { engineCalls } from '../../shared/contract/index.ts'
import type { Access, AccessKey, RemoteStatus } from '../../shared/remote.ts'
import type { EngineContext } from '../engine/context.ts'
import type { History } from '../history/index.ts'
import type { InstructionWatcher } from '../review/instructions/watcher.ts'
import type { Threads } from '../threads/threads.ts'

/** What each way of connecting is given. */
export interface RemoteContext extends EngineContext {
  threads: Threads<History>
  /** Flags changes to instruction files. */
  instructions: InstructionWatcher
  /** The whole contract. Not to be called while the engine is being built. */
  handlers: () => Handlers<typeof engineCalls>
  status: () => RemoteStatus
}

export type Routes = Hono<{ Bindings: HttpBindings }>
export type RouteContext = Context<{ Bindings: HttpBindings }>

interface Caller {
  key: AccessKey
  /** Aborts when the key is revoked, which also cuts the key's open responses. */
  revoked: AbortSignal
}

/** The server, as routes see it. Host, Origin and body size are checked before any route. */
export interface Door {
  /**
   * The request's bearer key. Throws an `HTTPException` unless it has this access. A route that
   * ends its own response on revocation can ask for `graceMs` in which to say why.
   */
  caller(c: RouteContext, access: Access, graceMs?: number): Caller
  /** Looks a secret up under the limit on failed attempts. Throws an `HTTPException` if it is wrong. */
  admit<Found>(c: RouteContext, secret: string, find: (secret: string) => Found | null): Found
  /** Aborts when the service is switched off, or the server stops. */
  closing: AbortSignal
}

/** Loaded only when its service is switched on. */
export type LoadRoutes = (door: Door) => Promise<Routes>
