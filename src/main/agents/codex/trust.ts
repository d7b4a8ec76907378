import { join } from 'node:path'
import { parse } from 'smol-toml'
import type { TrustFinding } from '../../../shared/workspace.ts'
import { checkFile, filesEndingIn, unreadable } from '../settings-files.ts'
import { field, list, text } from '../tools/fields.ts'
import type { Environment } from '../types.ts'
import { codexHome, projectFolders, realOrSame } from './places.ts'

/** Codex gains settings with each release, so all but these count as able to run something. */
const HARMLESS = new Set([
  ...['model', 'review_model', 'personality', 'service_tier', 'web_search', 'name', 'description'],
  ...['model_reasoning_effort', 'plan_mode_reasoning_effort', 'model_reasoning_summary'],
  ...['model_verbosity', 'model_context_window', 'model_auto_compact_token_limit'],
  ...['developer_instructions', 'compact_prompt', 'project_doc_max_bytes', 'nickname_candidates'],
  // Belay sets these itself.
  ...['approval_policy', 'sandbox_mode'],
])

const entriesOf = (table: unknown): [string, unknown][] =>
  typeof table === 'object' && table ? Object.entries(table) : []

const inHooks = (hooks: unknown): string[] =>
  entriesOf(hooks).flatMap(([event]) =>
    list(hooks, event)
      .flatMap((group) => list(group, 'hooks'))
      .map((hook) => `a ${event} hook: ${text(hook, 'command') || text(hook, 'type')}`),
  )

function describeServer([name, server]: [string, unknown]): string {
  const line = [text(server, 'command'), ...list(server, 'args')].join(' ')
  return `the MCP server ${name}: ${line || text(server, 'url')}`
}

const inConfig = (toml: string): string[] =>
  entriesOf(parse(toml)).flatMap(([key, value]) => {
    if (key === 'mcp_servers') return entriesOf(value).map(describeServer)
    if (key === 'hooks') return inHooks(value)
    return HARMLESS.has(key) ? [] : [`the setting ${key}`]
  })

const inHooksFile = (json: string): string[] => inHooks(field(JSON.parse(json), 'hooks'))

const inRules = (rules: string): string[] =>
  /^\s*[^#\s]/m.test(rules) ? ['rules that can approve commands in advance'] : []

type Finder = (content: string) => string[]

const checkAll = (folder: string, ending: string, find: Finder): Promise<TrustFinding[]> =>
  filesEndingIn(ending, folder).then(
    async (files) => (await Promise.all(files.map((file) => checkFile(file, find)))).flat(),
    (error: unknown) => unreadable(folder, error),
  )

/** What in a folder's own Codex settings could run code, were they loaded. */
export async function codeThatWouldRun(folder: string, env: Environment): Promise<TrustFinding[]> {
  const own = realOrSame(codexHome(env))
  const checks = projectFolders(folder)
    .map((above) => join(above, '.codex'))
    .filter((settings) => realOrSame(settings) !== own)
    .flatMap((settings) => [
      checkFile(join(settings, 'config.toml'), inConfig),
      checkFile(join(settings, 'hooks.json'), inHooksFile),
      checkAll(join(settings, 'rules'), '.rules', inRules),
      checkAll(join(settings, 'agents'), '.toml', inConfig),
    ])
  return (await Promise.all(checks)).flat()
}
