export interface FoldSize {
  lines: number
  characters: number
}

function cut(text: string, { lines, characters }: FoldSize): string {
  return text.slice(0, characters).split('\n', lines).join('\n')
}

/** The opening of a long text. Null if the text is under twice that size, and not worth folding. */
export function openingOf(text: string, size: FoldSize): string | null {
  const twice = cut(text, { lines: size.lines * 2, characters: size.characters * 2 })
  return twice.length < text.trimEnd().length ? cut(text, size).trimEnd().toWellFormed() : null
}
