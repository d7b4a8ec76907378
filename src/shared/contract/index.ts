import type { z } from 'zod'
import { agentCalls, agentEvents } from './agents.ts'
import { automationCalls, automationEvents } from './automations.ts'
import { changesCalls, changesEvents } from './changes.ts'
import { conversationCalls, conversationEvents } from './conversation.ts'
import { desktopCalls, desktopEvents } from './desktop.ts'
import { deviceCalls, deviceEvents } from './devices.ts'
import { doctorCalls } from './doctor.ts'
import { findCalls } from './find.ts'
import { grantCalls, grantEvents } from './grants.ts'
import { historyCalls, historyEvents } from './history.ts'
import { importCalls, importEvents } from './imports.ts'
import { outsideCalls, outsideEvents } from './outside.ts'
import { parallelCalls, parallelEvents } from './parallel.ts'
import { remoteCalls, remoteEvents } from './remote.ts'
import { reviewCalls, reviewEvents } from './review.ts'
import { searchCalls, searchEvents } from './search.ts'
import { telegramCalls, telegramEvents } from './telegram.ts'
import { terminalCalls, terminalEvents } from './terminal.ts'
import { threadCalls, threadEvents } from './threads.ts'
import { tourCalls, tourEvents } from './tour.ts'
import { folderCalls, workspaceCalls, workspaceEvents } from './workspace.ts'

/** The calls that need no window. */
export const engineCalls = {
  ...workspaceCalls,
  ...folderCalls,
  ...threadCalls,
  ...conversationCalls,
  ...findCalls,
  ...historyCalls,
  ...doctorCalls,
  ...reviewCalls,
  ...changesCalls,
  ...agentCalls,
  ...grantCalls,
  ...terminalCalls,
  ...parallelCalls,
  ...tourCalls,
  ...importCalls,
  ...searchCalls,
  ...outsideCalls,
  ...deviceCalls,
  ...automationCalls,
  ...telegramCalls,
  ...remoteCalls,
}
export const calls = { ...engineCalls, ...desktopCalls }

export const events = {
  ...workspaceEvents,
  ...threadEvents,
  ...conversationEvents,
  ...historyEvents,
  ...reviewEvents,
  ...changesEvents,
  ...agentEvents,
  ...grantEvents,
  ...terminalEvents,
  ...parallelEvents,
  ...tourEvents,
  ...importEvents,
  ...searchEvents,
  ...outsideEvents,
  ...deviceEvents,
  ...automationEvents,
  ...telegramEvents,
  ...remoteEvents,
  ...desktopEvents,
}

export type CallName = keyof typeof calls
export type Input<Name extends CallName> = z.input<(typeof calls)[Name]['input']>
export type Output<Name extends CallName> = z.output<(typeof calls)[Name]['output']>

export type EventName = keyof typeof events
export type Payload<Name extends EventName> = z.output<(typeof events)[Name]>
export type AppEvent = { [Name in EventName]: { name: Name; payload: Payload<Name> } }[EventName]

/** Errors cross a transport as values, so that their messages arrive as written. */
export type Reply = { ok: true; value: unknown } | { ok: false; message: string }

/** What every transport offers. */
export interface Bridge {
  call(name: string, input: unknown): Promise<Reply>
  /** Returns a function that ends the subscription. */
  subscribe(listener: (event: AppEvent) => void): () => void
}
