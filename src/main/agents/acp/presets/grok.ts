import { realpath } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { isMissing } from '../../../../shared/errors.ts'
import { homeOf } from '../../../projects/home.ts'
import { isInside } from '../../../projects/paths.ts'
import { readSettingsFile } from '../../settings-files.ts'
import { todosOf } from '../../tools/describe.ts'
import { field, firstText, list, number, text } from '../../tools/fields.ts'
import { absolute, type Place } from '../../tools/place.ts'
import type { Environment, StartOptions } from '../../types.ts'
import { tokensIn } from '../meter.ts'
import type { Preset, Report } from '../preset.ts'
import { CLAUDE_CODE_FILES, codeIn, settingsIn } from '../project-code.ts'
import { readEdit, type Reading } from '../reading.ts'
import { plainResult } from '../result.ts'
import { placesIn, programNamed } from './common.ts'
import { grokExtensions, HOOK_LIMIT_SECONDS } from './grok-extensions.ts'

const INTERNAL =
  'todo_write ask_user_question enter_plan_mode exit_plan_mode search_tool get_command_or_subagent_output kill_command_or_subagent'
const IN_CONFIG = 'config.toml rules skills agents hooks'

const configFolder = (env: Environment): string => env.GROK_HOME ?? join(homeOf(env), '.grok')

function readChange(tool: string, report: Report, place: Place): Reading {
  const path = text(report.rawInput, 'file_path')
  const { transcriptPath } = report
  // The plan is drafted in a file of the session's own.
  const isPlan =
    transcriptPath && absolute(path, place) === join(dirname(transcriptPath), 'plan.md')
  if (isPlan) return { tool, does: 'internal', label: basename(path) }
  return readEdit(tool, report.rawInput, path, place)
}

function read(report: Report, place: Place): Reading {
  const input = report.rawInput
  const tool = report.firstTitle ?? report.title ?? 'A tool'
  if (INTERNAL.split(' ').includes(tool)) return { tool, does: 'internal' }
  switch (tool) {
    case 'read_file':
      return { tool, does: 'read', paths: [text(input, 'target_file')] }
    case 'list_dir':
      return { tool, does: 'search', paths: [text(input, 'target_directory')] }
    case 'grep':
      return {
        tool,
        does: 'search',
        paths: [text(input, 'path') || '.'],
        label: text(input, 'pattern'),
      }
    case 'write':
    case 'search_replace':
      return readChange(tool, report, place)
    case 'run_terminal_command':
    case 'monitor':
      return { tool, does: 'command', command: text(input, 'command') }
    case 'web_search':
      return { tool, does: 'web', url: null }
    case 'web_fetch':
      return { tool, does: 'web', url: text(input, 'url') }
    case 'spawn_subagent':
      // A worktree of its own means changes to the repository that no call shows.
      return { tool, does: text(input, 'isolation') === 'worktree' ? 'unknown' : 'delegate' }
    case 'use_tool':
      return { tool: `mcp__${text(input, 'tool_name')}`, does: 'unknown' }
    default:
      return { tool, does: 'unknown' }
  }
}

/** Grok has no switch to distrust a folder that its own list trusts. */
async function isUnknownToGrok({ env, folder }: StartOptions): Promise<boolean> {
  const { parse } = await import('smol-toml')
  try {
    const trusted = parse(await readSettingsFile(join(configFolder(env), 'trusted_folders.toml')))
    const real = await realpath(folder)
    const listed = Object.entries(Object(trusted.folders) as object)
    return !listed.some(
      ([path, entry]) => field(entry, 'trusted') !== false && isInside(path, real),
    )
  } catch (error) {
    return isMissing(error)
  }
}

export const grok: Preset = {
  id: 'grok',
  name: 'Grok',
  installAdvice:
    'Install it with "npm install -g @xai-official/grok", or set its path in Settings.',
  signInAdvice: 'Run "grok login" in a terminal, or check XAI_API_KEY.',
  find: programNamed('grok', '~/.grok/bin'),
  terminalArguments: (sessionId) => ['--resume', sessionId],
  modeLimits: {},
  instructionFiles: (folder, env) => [
    ...placesIn('project', folder, 'AGENTS.md* CLAUDE.md* .mcp.json .claude/settings.json'),
    ...placesIn('project', join(folder, '.grok'), IN_CONFIG),
    ...placesIn('user', configFolder(env), `AGENTS.md ${IN_CONFIG}`),
  ],
  projectCode: [
    ...settingsIn('permission', '.grok/config.toml'),
    ...codeIn('hooks', '.grok/hooks', '.cursor/hooks.json'),
    ...codeIn('plugins', '.grok/plugins', '.claude/plugins'),
    ...codeIn('agents', '.grok/agents'),
    ...codeIn('workflows', '.grok/workflows'),
    ...codeIn('language servers', '.grok/lsp.json'),
    ...codeIn('MCP servers', '.cursor/mcp.json'),
    ...codeIn('a script that sets variables', '.envrc'),
    {
      path: '.claude/agents',
      what: 'agents with hooks or servers',
      pattern: /^(hooks|mcpServers):/m,
    },
    ...CLAUDE_CODE_FILES,
  ],
  skipsProjectCode: isUnknownToGrok,
  launch: ({ trusted }) => ({
    args: ['agent', '--no-leader', 'stdio'],
    env: {
      // With its own check on, it skips even AGENTS.md in a folder that it wasn't told about.
      GROK_FOLDER_TRUST: trusted ? '0' : '1',
      // Turns that no message asked for, and a model call for a summary that Belay doesn't show.
      GROK_AUTO_WAKE: '0',
      GROK_TURN_SUMMARY: '0',
    },
  }),
  // Given Belay's text files, it can no longer read images.
  serves: { files: false, terminals: true },
  setsOwnVariables: true,
  // No flag or variable makes it ask about everything, but a client's hook sees every call.
  sessionMeta: {
    'x.ai/hooks': { PreToolUse: [{ hookCallbackIds: ['belay'], timeout: HOOK_LIMIT_SECONDS }] },
  },
  unfit: ({ agentCapabilities: can }) =>
    list(can?._meta?.['x.ai/hooks'], 'blockingEvents').includes('pre_tool_use')
      ? null
      : "It can't be made to ask before it acts. Update it.",
  modes: { plan: 'plan', work: 'default' },
  proposesPlans: true,
  asksTwice: true,
  // Its `plan` updates call a task done as soon as the turn ends.
  tasks: ({ rawOutput }) => todosOf(field(rawOutput, 'TodosUpdated')),
  read,
  forbids: ({ tool }) =>
    tool === 'scheduler_create' ? "Scheduled prompts can't run in this client." : null,
  result(report) {
    const plain = plainResult(report)
    const listing = text(field(report.rawOutput, 'Content'), 'content')
    return { ...plain, text: firstText(report.rawOutput, 'output') || listing || plain.text }
  },
  tokens: (response) => tokensIn(field(field(response, '_meta'), 'usage')),
  context(response, model) {
    const usedTokens = number(field(response, '_meta'), 'totalTokens')
    const maxTokens = number(field(model, '_meta'), 'totalContextTokens')
    return usedTokens && maxTokens ? { usedTokens, maxTokens } : undefined
  },
  extensions: grokExtensions,
}
