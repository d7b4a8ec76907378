import type { AgentOptions } from '../../shared/workspace.ts'

/** The word at the caret that asks for suggestions. It spans `from` to `to`, with its / or @. */
export interface Trigger {
  kind: 'command' | 'file'
  query: string
  from: number
  to: number
}

export interface Suggestion {
  /** What replaces the word. */
  text: string
  label: string
  detail: string
}

const LONGEST_QUERY = 400

export function triggerAt(text: string, caret: number): Trigger | null {
  const start = Math.max(0, caret - LONGEST_QUERY)
  const before = text.slice(start, caret)
  const after = text.slice(caret, caret + LONGEST_QUERY)
  const wordEnd = caret + after.search(/\s|$/)
  if (start === 0 && /^\/[^\s/]*$/.test(before)) {
    return { kind: 'command', query: before.slice(1), from: 0, to: wordEnd }
  }
  const mention = /(?<=^|[\s(])@(?:"([^"\n]*)|([^\s"]*))$/.exec(before)
  if (!mention) return null
  const [, quoted, bare = ''] = mention
  const closing = quoted === undefined ? null : /^[^"@\n]*"/.exec(after)
  const to = closing ? caret + closing[0].length : wordEnd
  return { kind: 'file', query: quoted ?? bare, from: start + mention.index, to }
}

/** The text with the suggestion in place of the word, and the caret after it. */
export function complete(
  text: string,
  { from, to }: Trigger,
  suggestion: Suggestion,
): { text: string; caret: number } {
  const head = `${text.slice(0, from)}${suggestion.text} `
  return { text: head + text.slice(to).replace(/^ /, ''), caret: head.length }
}

export function fileSuggestion(path: string): Suggestion {
  const cut = path.lastIndexOf('/')
  return {
    text: /\s/.test(path) ? `@"${path}"` : `@${path}`,
    label: path.slice(cut + 1),
    detail: path.slice(0, Math.max(cut, 0)),
  }
}

const PLAN_COMMAND = { name: 'plan', description: 'Plan first, and write nothing yet', hint: '' }

/** Belay's own command and the agent's: the exact name, then those that start so, then the rest. */
export function commandSuggestions(
  commands: AgentOptions['commands'],
  query: string,
): Suggestion[] {
  const wanted = query.toLowerCase()
  const rank = ({ name }: { name: string }): number =>
    name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2
  return [PLAN_COMMAND, ...commands.filter(({ name }) => name !== PLAN_COMMAND.name)]
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, description, hint }) => ({
      text: `/${name}`,
      label: `/${name}`,
      detail: [hint, description].filter(Boolean).join('  '),
    }))
}

/** What follows `/plan`; null if the message isn't that command. */
export const afterPlanCommand = (text: string): string | null =>
  /^\s*\/plan(?:\s+|$)(.*)$/s.exec(text)?.[1] ?? null
