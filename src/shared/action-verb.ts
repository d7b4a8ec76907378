import type { ActionItem, ActionKind } from './items.ts'

export type Worded = Pick<
  ActionItem,
  'kind' | 'verb' | 'status' | 'exitCode' | 'startedAt' | 'background' | 'childCount'
>

/** "Asked" and "Proposed" aren't here, since they stay true whatever the answer was. */
const INFINITIVES = new Map(
  Object.entries({
    ...{ Ran: 'run', Read: 'read', Wrote: 'write', Edited: 'edit', Deleted: 'delete' },
    ...{ Searched: 'search', Listed: 'list', Looked: 'look', Opened: 'open', Typed: 'type' },
    ...{ Updated: 'update', Amended: 'amend', Saved: 'save', Applied: 'apply', Waited: 'wait' },
    ...{ Started: 'start', Began: 'begin', Delegated: 'delegate', Messaged: 'message' },
  }),
)

/** These have happened once they begin, however they end. */
const PROCESSES: ActionKind[] = ['terminal', 'code', 'subtask']

/** The stored verb is in the past tense from the start. This one claims only what is known to have happened. */
export function verbOf(action: Worded): string {
  const { kind, verb, status, exitCode, startedAt, background, childCount } = action
  const [first = '', ...rest] = verb.split(' ')
  const infinitive = INFINITIVES.get(first)
  const isProcess = PROCESSES.includes(kind)
  const hasRun = isProcess && (exitCode !== null || background || childCount > 0)
  if (!infinitive || hasRun) return verb
  const deed = [infinitive, ...rest].join(' ')
  switch (status) {
    case 'running':
    case 'done':
      return verb
    case 'pending':
    case 'waiting':
      return deed.charAt(0).toUpperCase() + deed.slice(1)
    case 'denied':
      return `Did not ${deed}`
    case 'stopped':
      return isProcess && startedAt ? verb : `Tried to ${deed}`
    case 'error':
      // With no exit code, nothing says whether a process began.
      return `${isProcess ? 'Tried to' : 'Could not'} ${deed}`
  }
}
