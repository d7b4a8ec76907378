import { forEachChild, parse, type SyntaxNode } from 'unbash'

/** About a dozen substitutions or blocks, one inside another. */
const DEEPEST = 80
/** The parser reads a substitution's text again for each one around it. */
const mostToRead = (line: string): number => 3 * line.length + 20_000
/** Its time grows with the square of their number. */
const MOST_HEREDOCS = 5000

interface Tree {
  script: ReturnType<typeof parse>
  /** All of them, the script included. */
  nodes: SyntaxNode[]
}

/** A rough count, blind to quotes, which spares the parser the worst lines. */
function looksTooIntricate(line: string): boolean {
  let [open, heredocs] = [0, 0]
  for (const [token] of line.matchAll(/<<|[$<>]\(|\)/g)) {
    if (token === '<<') heredocs++
    else open = token === ')' ? Math.max(0, open - 1) : open + 1
    if (open > DEEPEST || heredocs > MOST_HEREDOCS) return true
  }
  return false
}

/** The syntax of a line, valid or not. Null if it is too intricate to read. */
export function treeOf(line: string): Tree | null {
  if (looksTooIntricate(line)) return null
  try {
    const script = parse(line)
    const levels: SyntaxNode[][] = [[script]]
    let read = 0
    for (const level of levels) {
      for (const { type, pos, end } of level) if (type === 'Script') read += end - pos
      if (levels.length > DEEPEST || read > mostToRead(line)) return null
      const next: SyntaxNode[] = []
      for (const node of level) forEachChild(node, (child) => next.push(child))
      if (next.length > 0) levels.push(next)
    }
    return { script, nodes: levels.flat() }
  } catch (error) {
    // Some nesting overflows the parser's own stack.
    if (error instanceof RangeError) return null
    throw error
  }
}
