import type { CommandOutcome } from '../../../shared/changes.ts'
import { runCommand } from './command.ts'
import type { Repository } from './repository.ts'

/** Commits what is staged, with the person's own identity, signing and hooks. */
export function commit(
  repository: Repository,
  message: string,
  signal: AbortSignal,
): Promise<CommandOutcome> {
  const program = { command: repository.git, args: ['commit', '--file=-'] }
  return runCommand(repository, program, { input: message, signal })
}
