import { z } from 'zod'
import { tokens } from './agents.ts'
import { mode } from './approvals.ts'
import { projectSettings } from './settings.ts'

export const id = z.string().min(1).max(200)
/** Milliseconds since 1970. */
export const time = z.number()

/** How a thread runs. The latest choices are the next thread's, in that project. */
export const choices = z.object({
  mode,
  planning: z.boolean(),
  /** Null leaves it to the agent's own settings. */
  model: z.string().nullable(),
  effort: z.string().nullable(),
  extraFolders: z.array(z.string()),
})
export type Choices = z.infer<typeof choices>

export const DEFAULT_CHOICES: Choices = {
  mode: 'auto',
  planning: false,
  model: null,
  effort: null,
  extraFolders: [],
}

export const trustFinding = z.object({ file: z.string(), what: z.string() })
export type TrustFinding = z.infer<typeof trustFinding>

export const project = z.object({
  id,
  name: z.string(),
  folder: z.string(),
  /** The person's answer about the folder's own agent settings; null if never asked. */
  trusted: z.boolean().nullable(),
  settings: projectSettings,
  removedAt: time.nullable(),
  /**
   * What was wrong with its folder when Belay last looked. A missing one is only `absent` if Belay
   * knows it from imported sessions alone.
   */
  trouble: z.enum(['missing', 'absent', 'read-only']).optional(),
  /** Set for a git worktree that Belay made. It shares its parent's trust, settings and grants. */
  worktree: z
    .object({
      parentId: id,
      branch: z.string(),
      /** Its folder has been removed. Its threads can still be read. */
      gone: z.boolean(),
    })
    .optional(),
})
export type Project = z.infer<typeof project>

export const threadSummary = z.object({
  id,
  projectId: id,
  agentId: id,
  title: z.string(),
  status: z.enum(['idle', 'working', 'waiting', 'failed']),
  unread: z.boolean(),
  archived: z.boolean(),
  /** No message has been sent yet. */
  empty: z.boolean(),
  /** For an unattended run. `name` is the schedule's, the key's or the chat's. */
  startedBy: z
    .object({ type: z.enum(['schedule', 'gateway', 'telegram']), name: z.string() })
    .optional(),
  /** It began as a session outside Belay. */
  imported: z.boolean().optional(),
  updatedAt: time,
  costUsd: z.number().nullable(),
  /** Where the agent reports them. */
  tokens: tokens.optional(),
  /** The requests that wait for the person, oldest first. */
  waiting: z.array(
    z.object({
      requestId: id,
      type: z.enum(['approval', 'question', 'plan']),
      title: z.string(),
      since: time,
    }),
  ),
})
export type ThreadSummary = z.infer<typeof threadSummary>

const agentName = z.object({ id, name: z.string() })

export const agentInstall = agentName.extend({
  /** Null if no program was found; `problem` then says what to do. */
  path: z.string().nullable(),
  problem: z.string().nullable(),
})
export type AgentInstall = z.infer<typeof agentInstall>

/** What an agent offers in a folder. */
export const agentOptions = z.object({
  models: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      description: z.string(),
      efforts: z.array(z.string()),
    }),
  ),
  /** Names come without the slash. */
  commands: z.array(z.object({ name: z.string(), description: z.string(), hint: z.string() })),
})
export type AgentOptions = z.infer<typeof agentOptions>
