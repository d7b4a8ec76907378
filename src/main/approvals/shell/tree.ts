import { forEachChild, parse, type SyntaxNode } from 'unbash'

/** About a dozen substitutions or blocks, one inside another. */
const DEEPEST = 80
/** The parser reads a substitution's text again for each one around it. */
const mostToRead = (line: string): number => 3 * line.length + 20_000

interface Tree {
  script: ReturnType<typeof parse>
  /** All of them, the script included. */
  nodes: SyntaxNode[]
}

/** The syntax of a line, valid or not. Null if it is nested too deeply to read. */
export function treeOf(line: string): Tree | null {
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
