import { create } from 'zustand'
import { branchLabel, type CommandOutcome, type RepositoryState } from '../../shared/changes.ts'
import type { Input } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { firstLine } from '../../shared/format.ts'
import { call } from '../bridge.ts'
import { createKept } from '../ui/storage.ts'
import { attempt, showToast } from '../ui/toasts.ts'
import { refresh } from './use-live.ts'

const WORDS = {
  commit: { running: 'Committing…', failed: 'The commit failed' },
  push: { running: 'Pushing…', failed: 'The push failed' },
  pullRequest: { running: 'Opening the pull request…', failed: 'The pull request was not opened' },
}

export type Command = { running: string } | { failed: string; output: string }

/** Each project's command in progress, or the last one's failure. */
export const useCommands = create<Record<string, Command | undefined>>(() => ({}))

/** Each project's commit text, until it is committed. */
export const useCommitText = createKept<Record<string, string | undefined>>('commit-text', {})

export const useIsRunning = (projectId: string): boolean =>
  useCommands((commands) => 'running' in (commands[projectId] ?? {}))

/** Gives its output, or null if it didn't succeed. */
async function run(
  projectId: string,
  kind: keyof typeof WORDS,
  start: () => Promise<CommandOutcome>,
): Promise<string | null> {
  const { running, failed } = WORDS[kind]
  useCommands.setState({ [projectId]: { running } })
  const { outcome, output } = await start().catch((error: unknown) => ({
    outcome: 'failed',
    output: messageOf(error),
  }))
  useCommands.setState({ [projectId]: outcome === 'failed' ? { failed, output } : undefined })
  refresh()
  return outcome === 'done' ? output : null
}

export async function commit(projectId: string, staged: string | null): Promise<void> {
  const message = useCommitText.getState()[projectId] ?? ''
  const start = (): Promise<CommandOutcome> =>
    call('repository.commit', { projectId, message, staged })
  if ((await run(projectId, 'commit', start)) === null) return
  // The person may have begun the next message while the hooks ran.
  useCommitText.setState((texts) =>
    texts[projectId] === message ? { [projectId]: undefined } : {},
  )
  showToast(`Committed “${firstLine(message, 60)}”`)
}

export async function push(
  projectId: string,
  target: NonNullable<RepositoryState['push']>,
): Promise<boolean> {
  const output = await run(projectId, 'push', () => call('repository.push', { projectId }))
  if (output !== null) showToast(`Pushed to ${branchLabel(target)}`)
  return output !== null
}

export async function openPullRequest(
  input: Input<'repository.openPullRequest'>,
): Promise<boolean> {
  const start = (): Promise<CommandOutcome> => call('repository.openPullRequest', input)
  const url = await run(input.projectId, 'pullRequest', start)
  if (url === null) return false
  const view = { label: 'View', run: () => attempt(call('desktop.openLink', { url })) }
  showToast(`Opened ${url}`, { actions: [view] })
  return true
}
