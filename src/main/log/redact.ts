const HIDDEN = '[hidden]'
const SECRET_NAME = /key|token|secret|passw|pwd$|credential|auth|cookie/i
/** Anything shorter would match ordinary words. */
const LEAST_LENGTH = 8
/** The patterns are never run on more than this. */
const MOST_EXAMINED = 2000
const MOST_KEPT = 400

const known = new Set<string>()

const PATTERNS: [RegExp, string][] = [
  // Errors quote what they could not take: a title, a command, a piece of a file.
  [/["“‘«].*["”’»]|["“‘«].*/g, '"…"'],
  [/`.*/g, '`…`'],
  // But for paths. An apostrophe doesn't end the quote, and the line may end before it does.
  [/(?<![\p{L}\d]|'(?:\/|\w:\\)[^']*)'(?!\/|\w:\\).*?(?:'(?![\p{L}\d])|$)/gu, "'…'"],
  // PostgreSQL's way to quote a row's values.
  [/\)=\(.*/g, ')=(…)'],
  [/(:\/\/)\S*@/g, `$1${HIDDEN}@`],
  [/(:\/\/[^\s?#]*[?#])\S+/g, `$1${HIDDEN}`],
  [/\b(authorization|cookie)\b\s*[:=].*/gi, `$1: ${HIDDEN}`],
  [/\b(bearer|basic)\s+\S{8,}/gi, `$1 ${HIDDEN}`],
  [/((?:key|token|secret|passw(?:or)?d|pwd)\s*=\s*)\S+/gi, `$1${HIDDEN}`],
  [/((?:[-_]key|apikey|token|secret|passw(?:or)?d):\s*)\S+/gi, `$1${HIDDEN}`],
  [/(--[\w-]*(?:key|token|secret|passw(?:or)?d)\s+)\S+/gi, `$1${HIDDEN}`],
  [/\d{5,}(?::|%3A)[\w-]{30,}/gi, HIDDEN],
  [
    /\b(?:belay_|sk-|gh[opsur]_|github_pat_|glpat-|xai-|gsk_|xox.-|AIza|AKIA|eyJ)[\w.-]{16,}/g,
    HIDDEN,
  ],
  [/(?=[A-Za-z]*\d)[A-Za-z\d]{32,}/g, HIDDEN],
]

/** For secrets that have no shape to be known by. */
export function keepOutOfLog(secret: string): void {
  if (secret.length >= LEAST_LENGTH) known.add(secret)
}

export function keepVariablesOutOfLog(variables: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value && name !== 'PWD' && name !== 'OLDPWD' && SECRET_NAME.test(name)) keepOutOfLog(value)
  }
}

/** One line that is fit for the log. Later lines are dropped, since they are a program's output. */
export function redact(text: string): string {
  const longestFirst = [...known].sort((a, b) => b.length - a.length)
  const whole = longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
  const [line = ''] = whole.trimStart().split(/[\r\n]/, 1)
  // A cut must not leave the first half of a secret, which no pattern would know.
  const examined =
    line.length > MOST_EXAMINED
      ? line.slice(0, Math.max(0, line.lastIndexOf(' ', MOST_EXAMINED)))
      : line
  const safe = PATTERNS.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), examined)
  return safe.slice(0, MOST_KEPT).replace(/\p{Cc}/gu, ' ')
}
