import { serve } from '../workers/serve.ts'
import { planDiscard } from './discard-plan.ts'
import { readBranches } from './git/branches.ts'
import { findRepository } from './git/repository.ts'
import { stage, unstage } from './git/stage.ts'
import { diffOf, listBranch, listUncommitted, stagedVersion } from './repository-changes.ts'

const api = {
  ...{ findRepository, readBranches, listUncommitted, listBranch, diffOf, stagedVersion },
  ...{ stage, unstage, planDiscard },
}
export type GitApi = typeof api

serve(api)
