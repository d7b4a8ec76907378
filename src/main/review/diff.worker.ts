import { serve } from '../workers/serve.ts'
import { diffOfProposal } from './proposed-edit.ts'
import { diffContents } from './text-diff.ts'

const api = { diffContents, diffOfProposal }
export type DiffApi = typeof api

serve(api)
