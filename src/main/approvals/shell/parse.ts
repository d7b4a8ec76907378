import type { Command, Redirection, Statement, Word as ParsedWord } from 'unbash'
import { treeOf } from './tree.ts'

/** A word whose value is known before the line runs, up to the home folder and file names. */
export interface Word {
  value: string
  /** Starts with a `~` that stands for the home folder. */
  home: boolean
  glob: boolean
}

export interface Step {
  text: string
  words: Word[]
  /** What joins it to the step before. */
  after: ';' | '&&' | '||' | '|'
}

export interface ParsedLine {
  /** Null if the line holds anything but plain commands, joined by `;`, `&&`, `||` and `|`. */
  steps: Step[] | null
  /** The words of every command in it, however deep. Good for warnings only. */
  commands: string[][]
  substitutes: boolean
}

/** Characters that a shell and a reader may take differently. */
const DECEPTIVE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/u

/** Null if the line is not valid Bash, or is nested too deeply to tell. */
export function parseLine(line: string): ParsedLine | null {
  const tree = treeOf(line)
  if (!tree) return null
  const { script, nodes } = tree
  if (nodes.some((node) => node.type === 'Script' && node.errors?.length)) return null
  const commands = nodes.filter((node) => node.type === 'Command')
  const steps = DECEPTIVE.test(line) ? null : plainSteps(script.commands, line)
  if (steps && !accountsForAll(commands, line)) return null
  return {
    steps: steps?.length ? steps : null,
    commands: commands.map(({ name, args }) =>
      [name, ...args].map((word) => (word?.type === 'Word' ? word.value : '')),
    ),
    substitutes: nodes.some((node) => node !== script && node.type === 'Script'),
  }
}

/** The parser is forgiving, and can drop a stray token such as `(` in silence. */
function accountsForAll(commands: Command[], line: string): boolean {
  const spans = commands
    .flatMap(({ name, prefix, suffix }) => [...prefix, ...(name ? [name] : []), ...suffix])
    .sort((a, b) => a.pos - b.pos)
  const gaps = [...spans, { pos: line.length }].map(({ pos }, index) =>
    line.slice(spans[index - 1]?.end ?? 0, pos),
  )
  return gaps.every((gap) => /^[ \t\n;&|]*$/.test(gap.replace(/#[^\n]*|\\\n/g, '')))
}

function plainSteps(statements: readonly Statement[], line: string): Step[] | null {
  const steps: Step[] = []
  const add = (node: Statement['command'], after: Step['after']): boolean => {
    if (node.type === 'AndOr') {
      return node.commands.every((each, index) => add(each, node.operators[index - 1] ?? after))
    }
    if (node.type === 'Pipeline') {
      if (node.prefixes.length > 0) return false
      return node.commands.every((each, index) => add(each, index === 0 ? after : '|'))
    }
    const words = node.type === 'Command' ? plainWords(node) : null
    if (words) steps.push({ text: line.slice(node.pos, node.end), words, after })
    return words !== null
  }
  return statements.every((each) => !each.background && add(each.command, ';')) ? steps : null
}

function plainWords({ name, prefix, args, redirects }: Command): Word[] | null {
  if (!name || prefix.length > 0 || !redirects.every(isHarmless)) return null
  const words = [name, ...args].map((word) => (word.type === 'Word' ? knownWord(word) : null))
  return words.every((word) => word !== null) && !words[0]?.glob ? words : null
}

/** `2>&1`, or to or from /dev/null. */
function isHarmless(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect') return false
  const { descriptor, operator, target } = redirect
  if (descriptor && (descriptor.type !== 'FileDescriptor' || descriptor.value > 2)) return false
  if (operator === '>&') return target?.text === '1' || target?.text === '2'
  return ['>', '>>', '&>', '<'].includes(operator) && target?.text === '/dev/null'
}

function knownWord(word: ParsedWord): Word | null {
  let bare = ''
  for (const part of word.parts ?? [{ type: 'Literal', text: word.text } as const]) {
    if (part.type === 'Literal' || part.type === 'Glob') bare += unescaped(part.text)
    else if (part.type === 'SingleQuoted') bare += '_'
    else if (part.type !== 'DoubleQuoted') return null
    else if (part.parts.some((inner) => inner.type !== 'Literal')) return null
    // zsh, which agents also use, expands "$=x" and the like.
    else if (/\$[=~^+]/.test(unescaped(part.text))) return null
    else bare += '_'
  }
  const home = /^~(\/|$)/.test(bare)
  // What the parser calls literal, but some shell expands: $=x, =program, ~user, a=~/x, {a,b}, **.
  if (/\$.|[`'"()\\]|^=.|[=:]~|\*\*/s.test(bare)) return null
  if (/,|\.\./.test(/^[^{]*\{(.*)\}/s.exec(bare)?.[1] ?? '')) return null
  if (bare.startsWith('~') && !home) return null
  return { value: word.value, home, glob: /[*?[]/.test(bare) }
}

/** The text with escaped characters blanked out. */
const unescaped = (text: string): string =>
  text.replace(/\\(.)/gs, (_escape, character) => (character === '\n' ? '' : '_'))
