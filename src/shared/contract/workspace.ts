import { z } from 'zod'
import { agentInfo } from '../agents.ts'
import { projectSettings, settings } from '../settings.ts'
import { agentInstall, id, project, threadSummary } from '../workspace.ts'
import { call } from './define.ts'

/** For a project whose folder is missing or read-only. */
export const folderCalls = {
  /** Looks at every project's folder, and at a disk that was full. Changes come as events. */
  'projects.check': call({}),
  /** Has the project follow its folder to a new place. A doubt stops that, unless `confirmed`. */
  'projects.locate': call(
    { projectId: id, folder: z.string().min(1), confirmed: z.boolean().default(false) },
    z.discriminatedUnion('outcome', [
      z.object({ outcome: z.literal('located'), problems: z.array(z.string()) }),
      z.object({ outcome: z.literal('doubtful'), folder: z.string(), doubts: z.array(z.string()) }),
    ]),
  ),
  /** Makes a deleted folder again from its last checkpoint. */
  'projects.recreate': call(
    { projectId: id },
    z.object({ files: z.number(), problems: z.array(z.string()) }),
  ),
}

export const workspaceCalls = {
  'workspace.load': call(
    {},
    z.object({
      /** Removed ones too, while they can be brought back. */
      projects: z.array(project),
      threads: z.array(threadSummary),
      agents: z.array(agentInfo),
      settings,
      home: z.string(),
    }),
  ),
  'settings.update': call({ patch: settings.partial() }),
  'agents.find': call({}, z.array(agentInstall)),

  /** Adds the folder if it is new, or brings it back if it was removed. */
  'projects.open': call({ folder: z.string().min(1) }, project),
  /** Stops its threads and hides it. Its files are not touched. */
  'projects.remove': call({ projectId: id }),
  'projects.bringBack': call({ projectId: id }),
  'projects.trust': call({ projectId: id, trusted: z.boolean() }),
  'projects.updateSettings': call({ projectId: id, patch: projectSettings.partial() }),
  /** The branch that is checked out; null with no repository. */
  'projects.branch': call({ projectId: id }, z.string().nullable()),
  /** The best matches among the project's files, as relative paths. */
  'projects.findFiles': call({ projectId: id, query: z.string().max(500) }, z.array(z.string())),
}

export const workspaceEvents = {
  'project.changed': project,
  'project.deleted': z.object({ projectId: id }),
  'thread.changed': threadSummary,
  'thread.deleted': z.object({ threadId: id }),
  'settings.changed': settings,
  'agents.changed': z.array(agentInfo),
  /** Something failed with no call to answer and no thread to show it in. */
  problem: z.object({ message: z.string() }),
}
