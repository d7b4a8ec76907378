import type { ActionItem, CheckpointMark, Effect, Notice } from '../../shared/items.ts'

export interface TurnRef {
  projectId: string
  threadId: string
  turnId: string
}

export interface TurnStart extends TurnRef {
  /** The item that opens the turn: the person's message, or a wake. */
  itemId: string
  /** The first line of the message; null for a turn that the agent started. */
  prompt: string | null
}

export interface ActionStart extends TurnRef {
  action: ActionItem
  /** The absolute paths that an edit tool names. Null for anything that could write anywhere. */
  paths: string[] | null
}

/** What threads need from history. None of these rejects: a failure comes back as a mark or is reported. */
export interface ThreadHistory {
  /** Begins the first checkpoint, so that the first turn needn't wait for all of it. */
  warmUp(projectId: string): void
  /** Aborting the signal, as Stop does, gives up the wait. */
  beforeTurn(turn: TurnStart, signal: AbortSignal): Promise<CheckpointMark>
  /** What the turn changed on disk. Null if nothing, or if that can't be told. */
  afterTurn(turn: TurnRef): Promise<Effect | null>
  /** Called just before an action that may write is allowed to run. */
  beforeAction(start: ActionStart, signal: AbortSignal): Promise<CheckpointMark>
  /**
   * Called once for each `beforeAction`, when the action has ended in any way; the agent waits for
   * it. A background command ends when its process does, which may be turns later.
   */
  afterAction(actionId: string): Promise<Effect | null>
  /** Called after the thread's agent has ended, and before its rows are deleted. */
  forgetThread(threadId: string): Promise<void>
}

/** What history needs from threads. */
export interface ThreadControl {
  /** The threads with a turn or background work in this project's folder, or in one that overlaps it. */
  busyIn(projectId: string): { threadId: string; title: string }[]
  /** Stops those threads and their background work, and resolves once they have. */
  stopAllIn(projectId: string): Promise<void>
  /** Runs `work` while no turn and no writing action can start in that folder. */
  holding<Value>(projectId: string, work: () => Promise<Value>): Promise<Value>
  /** Crosses out an action's or a turn's row, or stops doing so. */
  markReverted(itemId: string, reverted: boolean): void
  /** Adds a line to a thread's conversation. */
  addNotice(threadId: string, notice: Notice): void
  /** Has the thread's agent told this at its next turn, even after a restart. */
  tellAgent(threadId: string, note: string): void
  deleteThread(threadId: string): Promise<void>
}
