import { isAbsolute, join, parse } from 'node:path'
import type { Grant } from '../../../shared/approvals.ts'

export interface RuleRoots {
  /** Where Claude Code runs. */
  folder: string
  home: string
  /**
   * What a pattern such as `/src/**` starts from, which depends on the file that holds the rule: the
   * project for its own settings, `~/.claude` for the person's. Without it, such rules give nothing.
   */
  settingsRoot?: string
}

/** Claude Code's `permissions.allow` rules as grants. A grant is never broader than its rule. */
export function grantsFromRules(allowRules: string[], roots: RuleRoots): Grant[] {
  return allowRules.flatMap((rule) => {
    const [, tool, specifier] = /^([\w*-]+)(?:\((.+)\))?$/s.exec(rule) ?? []
    if (tool === undefined) return []
    const whole = specifier === undefined || (specifier === '*' && tool === 'Bash')
    return (whole ? forWholeTool(tool, roots) : forSpecifier(tool, specifier, roots)) ?? []
  })
}

function forWholeTool(tool: string, { folder }: RuleRoots): Grant | null {
  const server = /^(mcp__(?:(?!__)[\w-])+)(?:__\*)?$/.exec(tool)?.[1]
  if (server) return { type: 'tool-prefix', prefix: `${server}__` }
  if (tool === 'Read') return { type: 'path', access: 'read', path: parse(folder).root }
  if (tool === 'Edit') return { type: 'edits' }
  // No grant stands for every command, or for just one of the tools that read or edit.
  if (/\*|^(Bash|Write|MultiEdit|NotebookEdit|Glob|Grep)$/.test(tool)) return null
  return { type: 'tool', tool }
}

function forSpecifier(tool: string, specifier: string, roots: RuleRoots): Grant | null {
  if (tool === 'Bash') return forCommand(specifier)
  if (tool === 'WebFetch') {
    const host = /^domain:([\w.-]+)$/.exec(specifier)?.[1]
    return host ? { type: 'web-host', host: host.toLowerCase() } : null
  }
  // Claude Code itself consults path rules for these two only.
  if (tool !== 'Read' && tool !== 'Edit') return null
  const path = pathOf(specifier, roots)
  return path === null ? null : { type: 'path', access: tool === 'Read' ? 'read' : 'edit', path }
}

function forCommand(pattern: string): Grant | null {
  if (!pattern.includes('*')) {
    return { type: 'command-exact', command: pattern.replace(/\\([()\\])/g, '$1') }
  }
  const words = /^(.*?)[: ]?\*$/s.exec(pattern)?.[1]?.split(' ')
  // `npm run test:*` ends a word at the colon, but in `git * main` the wildcard isn't at the end.
  const plain = words?.every((word) => /^[\w./:@%+=,-]+$/.test(word))
  return words && plain ? { type: 'command-prefix', words } : null
}

/** The one file or folder that a .gitignore-style pattern surely covers whole. */
function pathOf(pattern: string, { folder, home, settingsRoot }: RuleRoots): string | null {
  const [, anchor = '', rest = ''] = /^(\/\/|~\/|\/|\.\/)?(.*)$/s.exec(pattern) ?? []
  const path = rest.replace(/(^|\/)\*\*$/, '')
  if (rest === '' || /[*?[\]\\]|^[!#~]|^\s|\s$|(^|\/)\.\.?(\/|$)/.test(path)) return null
  const root = { '//': '/', '~/': home, '/': settingsRoot, './': folder, '': folder }[anchor]
  return root !== undefined && isAbsolute(root) ? join(root, path).replace(/(.)\/$/, '$1') : null
}
