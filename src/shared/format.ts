import type { Tokens } from './agents.ts'

/** "950", "12,345". Small numbers spare the start-up cost of loading a locale. */
export const formatCount = (count: number): string =>
  count < 1000 ? String(count) : count.toLocaleString('en-US')

/** "1 file", "2 files". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`

/** The first line that has text, cut to fit. */
export function firstLine(text: string, maxLength = 200): string {
  const line =
    text
      .trimStart()
      .slice(0, maxLength * 2 + 2)
      .split(/\r?\n/, 1)[0] ?? ''
  if (line.length <= maxLength) return line.trimEnd()
  const characters = [...line.trimEnd()]
  return characters.length > maxLength
    ? `${characters.slice(0, maxLength - 1).join('')}…`
    : characters.join('')
}

/** "24 s", "3 min 5 s", "1 h 2 min". */
export function formatDuration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000))
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.floor(seconds / 60)
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

const TURN_ENDINGS = { done: 'Worked for', stopped: 'Stopped after', failed: 'Failed after' }

/** "Worked for 24 s". */
export const describeTurnEnd = (outcome: keyof typeof TURN_ENDINGS, ms: number): string =>
  `${TURN_ENDINGS[outcome]} ${formatDuration(ms)}`

export const formatCost = (usd: number): string =>
  usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`

const COMPACT = { notation: 'compact', maximumSignificantDigits: 3 } as const

/** "950 tokens", "12.3K tokens". */
const formatTokens = (count: number): string =>
  count < 1000 ? plural(count, 'token') : `${count.toLocaleString('en-US', COMPACT)} tokens`

/** The cost where the agent reports one, else its tokens, else null. A price is never guessed. */
export function formatUse(costUsd: number | null, tokens: Tokens | undefined): string | null {
  if (costUsd !== null) return formatCost(costUsd)
  return tokens ? formatTokens(tokens.input + tokens.output) : null
}

export const describeTokens = ({ input, output }: Tokens): string =>
  `${plural(input, 'token')} in, ${formatCount(output)} out`

export function formatBytes(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB']
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1)
  const value = bytes / 1000 ** power
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`
}

/** "14:02". */
export const formatClock = (at: number): string =>
  new Date(at).toLocaleTimeString([], { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })

/** How long ago, as short as can be: "now", "5 min", "2 h", "yesterday", "Mon", "3 Mar". */
export function formatAge(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes} min`
  const midnight = (time: number): number => new Date(time).setHours(0, 0, 0, 0)
  const days = Math.round((midnight(now) - midnight(at)) / 86_400_000)
  if (days === 0 || minutes < 360) return `${Math.floor(minutes / 60)} h`
  if (days === 1) return 'yesterday'
  if (days > 330) return new Date(at).toLocaleDateString([], { month: 'short', year: 'numeric' })
  const parts =
    days < 7 ? { weekday: 'short' as const } : ({ day: 'numeric', month: 'short' } as const)
  return new Date(at).toLocaleDateString([], parts)
}

/** A path with the home folder shortened to `~`. */
export const tildePath = (path: string, home: string): string =>
  path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path
