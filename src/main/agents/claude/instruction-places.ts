import { dirname, join } from 'node:path'
import { homeOf } from '../../projects/home.ts'
import type { Environment, InstructionPlace } from '../types.ts'

const MEMORY = ['CLAUDE.md', 'CLAUDE.local.md']
const IN_CONFIG = [
  ...['CLAUDE.md', 'rules', 'settings.json', 'settings.local.json'],
  ...['skills', 'agents', 'commands', 'hooks', 'output-styles'],
]

const foldersAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [] : [dirname(folder), ...foldersAbove(dirname(folder))]

export function instructionPlaces(folder: string, env: Environment): InstructionPlace[] {
  const config = env.CLAUDE_CONFIG_DIR ?? join(homeOf(env), '.claude')
  const project = (path: string): InstructionPlace => ({ path, level: 'project' })
  return [
    ...MEMORY.map((name) => ({ ...project(join(folder, name)), nested: true })),
    ...IN_CONFIG.map((name) => project(join(folder, '.claude', name))),
    project(join(folder, '.mcp.json')),
    ...foldersAbove(folder).flatMap((above) => MEMORY.map((name) => project(join(above, name)))),
    ...IN_CONFIG.map((name) => ({ path: join(config, name), level: 'user' as const })),
    // Claude Code also keeps its counters and caches in this file, and rewrites it all the time.
    {
      path: join(env.CLAUDE_CONFIG_DIR ?? homeOf(env), '.claude.json'),
      level: 'user',
      onlyKey: 'mcpServers',
    },
  ]
}
