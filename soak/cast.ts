import { builtinKit } from '../src/main/agents/builtin/testing/kit.ts'
import { claudeKit } from '../src/main/agents/claude/testing/kit.ts'
import { codexKit, run } from '../src/main/agents/codex/testing/kit.ts'
import type { AgentKit } from '../src/main/testing/agent-kit.ts'
import { tool, type Block } from '../src/main/testing/scripted-model.ts'

export interface Agent extends AgentKit {
  /** Matches its command line. The built-in agent is no process. */
  program: RegExp | null
  background(line: string): Block
}

const claude: Agent = {
  ...claudeKit,
  program: /^\S+\/claude .*stream-json/,
  background: (command) => tool('Bash', { command, run_in_background: true }),
}

const codex: Agent = {
  ...codexKit,
  program: /^\S+\/codex .*app-server/,
  command: (line) => run(line, { yield_time_ms: 30_000 }),
  background: (line) => run(line, { yield_time_ms: 250 }),
}

const builtin: Agent = {
  ...builtinKit('anthropic'),
  program: null,
  background: (command) => tool('run_command', { command, wait_seconds: 0.25 }),
}

export const AGENTS = [claude, codex, builtin]

export const FOLDERS = [
  { name: 'shop', isRepository: true },
  { name: 'blog', isRepository: true },
  { name: 'plain notes', isRepository: false },
]

/** No folder has one program twice, so that a process can be told by where it runs. */
export const CAST = [
  { agent: claude, folder: 'shop', mode: 'auto' },
  { agent: codex, folder: 'shop', mode: 'accept-edits' },
  { agent: builtin, folder: 'shop', mode: 'auto' },
  { agent: builtin, folder: 'shop', mode: 'accept-edits' },
  { agent: claude, folder: 'blog', mode: 'accept-edits' },
  { agent: builtin, folder: 'blog', mode: 'auto' },
  { agent: codex, folder: 'plain notes', mode: 'auto' },
  { agent: builtin, folder: 'plain notes', mode: 'accept-edits' },
] as const
