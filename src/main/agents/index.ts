import { messageOf } from '../../shared/errors.ts'
import type { Settings } from '../../shared/settings.ts'
import type { AgentInstall } from '../../shared/workspace.ts'
import { claudeCode } from './claude/index.ts'
import { AgentFailure, failureNotice } from './failure.ts'
import type { Program } from './process/find-program.ts'
import type { Agent, Environment } from './types.ts'

/** In order of preference. */
export const AGENTS: [Agent, ...Agent[]] = [claudeCode]

export function agentById(id: string): Agent {
  const agent = AGENTS.find((candidate) => candidate.id === id)
  if (!agent) throw new Error(`This version of Belay has no agent called "${id}".`)
  return agent
}

/** Rejects with an `AgentFailure` that says how to get the agent. */
export async function locateAgent(
  agent: Agent,
  env: Environment,
  settings: Settings,
): Promise<Program> {
  const fail = (title: string, advice: string): AgentFailure =>
    new AgentFailure(failureNotice(title, advice, null, ['retry', 'settings']))
  const program = await agent.find(env, settings.agentPaths[agent.id]).catch((error: unknown) => {
    throw fail(`${agent.name} can't be started`, messageOf(error))
  })
  if (!program) throw fail(`${agent.name} is not installed`, agent.installAdvice)
  return program
}

export function findAgents(env: Environment, settings: Settings): Promise<AgentInstall[]> {
  return Promise.all(
    AGENTS.map(async (agent) => {
      const { id, name } = agent
      try {
        const { command, args } = await locateAgent(agent, env, settings)
        return { id, name, path: args.at(-1) ?? command, problem: null }
      } catch (error) {
        return { id, name, path: null, problem: messageOf(error) }
      }
    }),
  )
}
