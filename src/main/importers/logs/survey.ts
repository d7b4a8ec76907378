import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import type { Environment } from '../../agents/types.ts'
import { partOf } from '../codex/rollouts.ts'
import type { SessionLog } from '../types.ts'
import { describeLog, FORMATS, type Described } from './describe.ts'
import { hasOwnFolder, logsIn } from './folders.ts'

export interface Survey {
  logs: (SessionLog & { named: boolean })[]
  notes: string[]
  skippedFiles: string[]
  problems: string[]
}

const isSession = (log: Described | undefined): log is SessionLog =>
  typeof log === 'object' && log.hasConversation

/** A session may have several files, or copies. The latest stands for it. */
function onePerSession<Log extends SessionLog>(logs: Log[]): Log[] {
  const sorted = logs.toSorted(
    (a, b) => a.updatedAt - b.updatedAt || a.bytes - b.bytes || +hasOwnFolder(a) - +hasOwnFolder(b),
  )
  return [...new Map(sorted.map((log) => [`${log.agentId} ${log.sessionId}`, log])).values()]
}

const known = new Map<string, { stamp: string; log: Described }>()

function describeIfChanged(path: string): Described | undefined {
  const found = statSync(path, { throwIfNoEntry: false })
  if (!found) return undefined
  const stamp = `${found.size} ${found.mtimeMs}`
  if (known.get(path)?.stamp !== stamp) known.set(path, { stamp, log: describeLog(path) })
  return known.get(path)?.log
}

function describeAll(paths: string[], problems: string[]): Map<string, Described> {
  const described = new Map<string, Described>()
  for (const path of paths) {
    try {
      const log = describeIfChanged(path)
      if (log) described.set(path, log)
    } catch (error) {
      problems.push(messageOf(error))
    }
  }
  return described
}

/** The sessions in the agents' own folders, newest first. */
export function listSessions(env: Environment): {
  logs: SessionLog[]
  places: string[]
  problems: string[]
} {
  const problems: string[] = []
  const places = FORMATS.flatMap((format) => format.places(env))
  const paths = places.flatMap(({ folder, depth }) =>
    logsIn(folder, depth, (error) => problems.push(messageOf(error))),
  )
  const sessions = [...describeAll(paths, problems).values()].filter(isSession)
  const logs = onePerSession(sessions.filter(({ parent }) => !parent)).reverse()
  return { logs, places: places.map(({ folder }) => folder), problems }
}

/** Where an agent keeps the log of a session. */
export function findSession(env: Environment, agentId: string, id: string): SessionLog | null {
  const paths = FORMATS.filter((format) => format.agentId === agentId)
    .flatMap((format) => format.places(env))
    .flatMap(({ folder, depth }) => logsIn(folder, depth))
    .filter((path) => basename(path).includes(id))
  return paths.map(describeLog).find(isSession) ?? null
}

function whyNoTranscript(path: string, log: Described): string | undefined {
  if (log !== 'not-a-transcript' && log !== 'json-array') return undefined
  const why = log === 'json-array' ? ' Those have one record on each line, not a JSON array.' : ''
  return `${path} is not a Claude Code or Codex transcript.${why}`
}

function surveyFile(path: string, { logs, notes, problems }: Survey): void {
  const log = describeLog(path)
  const problem = whyNoTranscript(path, log)
  if (problem) problems.push(problem)
  else if (typeof log === 'object' && log.parent?.standsAlone === false) {
    notes.push(`${path} is a subagent's log. It is imported with session ${log.parent.sessionId}.`)
  } else if (isSession(log)) logs.push({ ...log, named: true })
  else notes.push(`${path} holds no conversation.`)
}

function whyStray(log: Described, sessionIds: Set<string>): string | undefined {
  if (typeof log !== 'object' || log.parent?.standsAlone !== false) return undefined
  const { sessionId } = log.parent
  if (sessionIds.has(sessionId)) return undefined
  return `${log.path} is a subagent's log, and its session ${sessionId} is not in the folder.`
}

function surveyFolder(folder: string, { logs, notes, skippedFiles, problems }: Survey): void {
  const paths = logsIn(folder, Infinity, (error) => problems.push(messageOf(error)))
  const described = describeAll(paths, problems)
  const all = [...described.values()].filter((log) => typeof log === 'object')
  const sessionIds = new Set(
    all.filter(({ parent }) => parent?.standsAlone !== false).map(({ sessionId }) => sessionId),
  )
  for (const [path, log] of described) {
    const why = whyNoTranscript(path, log) ?? whyStray(log, sessionIds)
    if (!why) continue
    notes.push(why)
    skippedFiles.push(path)
  }
  const found = all.filter(isSession)
  const sessions = found.filter(({ parent }) => parent?.standsAlone !== false)
  if (sessions.length === 0) problems.push(`${folder} holds no Claude Code or Codex transcripts.`)
  for (const log of sessions) logs.push({ ...log, named: false })
}

/** How many of its ancestors are among these. */
function depthIn(logs: Map<string, SessionLog>, log: SessionLog): number {
  const line = new Set([log])
  for (const { parent } of line) {
    const above = parent && logs.get(parent.sessionId)
    if (above) line.add(above)
  }
  return line.size - 1
}

/** The sessions in these files and folders, oldest first, but subagents after their parents. */
export function surveyPaths(paths: string[]): Survey {
  const survey: Survey = { logs: [], notes: [], skippedFiles: [], problems: [] }
  for (const path of paths) {
    try {
      const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
      if (isFolder) surveyFolder(path, survey)
      else surveyFile(path, survey)
    } catch (error) {
      survey.problems.push(messageOf(error))
    }
  }
  const logs = onePerSession(survey.logs)
  const byId = new Map(logs.map((log) => [log.sessionId, log]))
  for (const { path, sessionId, bytes } of survey.logs) {
    const kept = byId.get(sessionId)
    if (!kept || kept.bytes === bytes || partOf(kept.path) !== partOf(path)) continue
    survey.notes.push(`${path} was passed over for ${kept.path}, a later log of the same session.`)
  }
  return { ...survey, logs: logs.sort((a, b) => depthIn(byId, a) - depthIn(byId, b)) }
}
