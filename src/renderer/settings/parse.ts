/** What is wrong with one field of a form. */
export class FieldError extends Error {
  readonly field: string

  constructor(field: string, message: string) {
    super(message)
    this.field = field
  }
}

export function addressProblem(text: string): string | null {
  const valid = /^https?:\/\/\S+$/i.test(text) && URL.canParse(text)
  return valid ? null : 'Enter an address that starts with http:// or https://.'
}

/** Blanks, text in single quotes, in double quotes, an escaped character, or plain text. */
const PIECE = /([ \t\r\n]+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^ \t\r\n'"\\]+)/gsy
/** In a Windows path, a backslash escapes nothing. */
const WINDOWS_PIECE = /([ \t\r\n]+)|'([^']*)'|"([^"]*)"|([^ \t\r\n'"]+)/gy

/** Null if a quote or an escape is left open. shlex's `split` can unescape a word twice. */
function splitWords(line: string): string[] | null {
  const isWindows = /^"?[A-Za-z]:\\/.test(line.trim())
  const words: string[] = []
  let [read, inWord] = [0, false]
  for (const match of line.matchAll(isWindows ? WINDOWS_PIECE : PIECE)) {
    const [piece, blank, single, double, ...rest] = match
    read += piece.length
    if (piece === '\\\n') continue
    const unescaped = isWindows ? double : double?.replace(/\\(["\\$`])|\\\n/g, '$1')
    const text = single ?? unescaped ?? rest.join('')
    if (!blank) words.push(inWord ? `${words.pop()}${text}` : text)
    inWord = !blank
  }
  return read === line.length ? words : null
}

export function parseCommand(line: string): { command: string; args: string[] } {
  const fail = (message: string): FieldError => new FieldError('command', message)
  const words = splitWords(line)
  if (!words) throw fail('A quote is not closed, or the line ends with a backslash.')
  const [command, ...args] = words
  if (!command) throw fail('Enter the command that starts it.')
  if (/^\w+=/.test(command)) throw fail('Start with the program. No shell reads this line.')
  return { command, args }
}

const PAIRS = {
  env: { separator: '=', form: 'NAME=value', name: /^[A-Za-z_]\w*$/ },
  headers: { separator: ': ', form: 'Name: value', name: /^[\w!#$%&'*+.^`|~-]+$/ },
}

export const formatPairs = (field: keyof typeof PAIRS, pairs: Record<string, string>): string =>
  Object.entries(pairs)
    .map((pair) => pair.join(PAIRS[field].separator))
    .join('\n')

/** An error gives a line's number and never its value, which may be a secret. */
export function parsePairs(field: keyof typeof PAIRS, text: string): Record<string, string> {
  const { separator, form, name: validName } = PAIRS[field]
  const pairs = new Map<string, string>()
  for (const [index, line] of text.split('\n').entries()) {
    if (!line.trim()) continue
    const at = line.indexOf(separator.trim())
    const name = line.slice(0, Math.max(at, 0)).trim()
    if (!validName.test(name)) throw new FieldError(field, `Write line ${index + 1} as ${form}.`)
    if (pairs.has(name)) throw new FieldError(field, `${name} is there twice.`)
    pairs.set(name, line.slice(at + 1).trim())
  }
  return Object.fromEntries(pairs)
}
