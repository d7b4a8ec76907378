import ignore from 'ignore'

const FILES = [
  ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'AGENTS.override.md', 'AGENT.md', 'GEMINI.md'],
  ...['GROK.md', 'SKILL.md', '.cursorrules', '.clinerules', '.windsurfrules', '.roomodes'],
  ...['.mcp.json', '.claude.json', 'opencode.json', 'opencode.jsonc', '.claude-plugin'],
  ...['.vscode/mcp.json', '.github/copilot-instructions.md', '.github/instructions'],
  ...['.github/prompts', '.github/agents', '.github/skills', '.github/hooks'],
]

/** Not covered whole, as agents also keep worktrees, caches and packages in them. */
const AGENT_FOLDERS = [
  ...['.claude', '.codex', '.gemini', '.cursor', '.cline', '.grok', '.opencode', '.agents'],
  ...['.windsurf', '.roo'],
]
const IN_AGENT_FOLDERS = [
  ...['*.json', '*.jsonc', '*.toml', '*.yaml', '*.yml', '*.md', '*.sh', '.env', 'rules*', 'skill*'],
  ...['hooks', 'agent*', 'command*', 'plugin*', 'tool*', 'prompts', 'workflows', 'scripts'],
  ...['output-styles', 'extensions', 'policies'],
]

/** Files that steer an agent, as .gitignore lines. They match at any depth; match them case-blind. */
export const INSTRUCTION_PATTERNS: string[] = [
  ...FILES,
  ...AGENT_FOLDERS.flatMap((folder) => IN_AGENT_FOLDERS.map((entry) => `${folder}/${entry}`)),
].map((pattern) => `**/${pattern}`)

/** The names at a project's top that agents load, and that may be links to somewhere else. */
export const TOP_LEVEL_INSTRUCTIONS: string[] = [
  ...FILES,
  ...AGENT_FOLDERS,
  ...['rules', 'skills', 'hooks', 'agents', 'commands', 'settings.json'].map((n) => `.claude/${n}`),
]

const matcher = (): ignore.Ignore => ignore({ ignorecase: true }).add(INSTRUCTION_PATTERNS)
let instructions: ignore.Ignore | undefined
let lookUps = 0

/** Takes a relative or an absolute path, with either kind of slash. */
export function isInstructionFile(path: string): boolean {
  const names = path.split(/[\\/]/).filter((name) => !/^(\.*|[a-z]:)$/i.test(name))
  // A matcher remembers every path it has seen.
  if (!instructions || ++lookUps % 10_000 === 0) instructions = matcher()
  return names.length > 0 && instructions.ignores(names.join('/'))
}
