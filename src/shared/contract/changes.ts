import { z } from 'zod'
import * as changes from '../changes.ts'
import { restoreOutcome } from '../history.ts'
import { id } from '../workspace.ts'
import { call } from './define.ts'

const project = { projectId: id }
const view = { threadId: id, scope: changes.scope }
const { selection, commandOutcome } = changes
const [done, unrecorded] = restoreOutcome.options
const words = (what: string): z.ZodString => z.string().regex(/\S/, `${what} is empty.`)

export const changesCalls = {
  /** Null if the project's folder is in no repository. */
  'repository.state': call(project, changes.repositoryState.nullable()),
  /** Newest first. */
  'repository.turns': call({ threadId: id }, z.array(changes.turnChoice)),
  /** One page of each group that has files. */
  'repository.changes': call(
    { ...view, pages: changes.pages.default({}) },
    z.array(changes.fileGroup),
  ),
  /** Null if the file has left the group. */
  'repository.diff': call(
    { ...view, group: changes.groupName, file: changes.fileRef },
    changes.fileChanges.nullable(),
  ),

  'repository.stage': call({ ...project, group: z.enum(['unstaged', 'conflicted']), selection }),
  'repository.unstage': call({ ...project, selection }),
  /** Takes back unstaged changes, as a step in history. */
  'repository.discard': call({ threadId: id, selection }, z.union([done, unrecorded])),

  /** `staged` is the version of the staged group that was shown; null if there was none. */
  'repository.commit': call(
    { ...project, message: words('The commit message'), staged: z.string().nullable() },
    commandOutcome,
  ),
  'repository.push': call(project, commandOutcome),
  'repository.planPullRequest': call(project, changes.pullRequestPlan),
  /** Through `gh`. When it is done, the output is the pull request's address. */
  'repository.openPullRequest': call(
    { ...project, title: words('The title'), body: z.string(), draft: z.boolean() },
    commandOutcome,
  ),
  /** Stops the commit, push or pull request in progress. */
  'repository.cancel': call(project),
}

export const changesEvents = {}
