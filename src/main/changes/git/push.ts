import type { CommandOutcome } from '../../../shared/changes.ts'
import { readBranches } from './branches.ts'
import { runCommand } from './command.ts'
import type { Repository } from './repository.ts'

export async function push(repository: Repository, signal: AbortSignal): Promise<CommandOutcome> {
  const { branch, commit, push: target, hasUpstream } = await readBranches(repository)
  if (branch === null) throw new Error('HEAD is on no branch, so there is none to push.')
  if (commit === null) throw new Error('There is no commit to push yet.')
  if (!target) throw new Error('This repository has no remote to push to.')
  // Spelled out, so that no setting can turn it into a forced push or add other branches.
  const refspec = `refs/heads/${branch}:refs/heads/${target.branch}`
  const args = ['push', ...(hasUpstream ? [] : ['--set-upstream']), '--', target.remote, refspec]
  return runCommand(repository, { command: repository.git, args }, { signal })
}
