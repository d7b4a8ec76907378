import type { Nodes } from 'mdast'
import { parseBlocks } from './parse-blocks.ts'

const BRACKETS = /\[((?:[^\\[\]]|\\.)+)\]/gs
const FOOTNOTE = /^[ \t>]*\[\^[^\]\n]+\]:/m
/** Stands for any footnote. A real label is never empty. */
const FOOTNOTES = ''

/** Labels match whatever their case, and may run over lines of a quote. */
const mentionsIn = (text: string): string[] =>
  Array.from(text.matchAll(BRACKETS), ([, label = '']) =>
    label
      .replace(/[\s>]+/g, ' ')
      .trim()
      .toLowerCase()
      .toUpperCase()
      .padEnd(1),
  )

function labelsUnder(node: Nodes, text: string): string[] {
  if (node.type === 'code') return []
  if (/^(root|list|listItem|blockquote)$/.test(node.type) && 'children' in node)
    return node.children.flatMap((child) => labelsUnder(child, text))
  const source = text.slice(node.position?.start.offset, node.position?.end.offset)
  if (FOOTNOTE.test(source)) return [FOOTNOTES]
  return node.type === 'definition' ? mentionsIn(source).slice(0, 1) : []
}

/** What a text defines in its whole lines. An unfinished `[INFO]: server` may yet become prose. */
export function labelsDefinedIn(text: string): string[] {
  const lines = text.slice(0, text.lastIndexOf('\n') + 1)
  return lines.includes(']:') ? labelsUnder(parseBlocks(lines), lines) : []
}

/** Whether a definition may act across blocks, now that `text` ends in `tail`. An unused one can't. */
export function isAnyUsed(labels: ReadonlySet<string>, tail: string, text: string): boolean {
  if (labels.size === 0) return false
  if (labels.has(FOOTNOTES)) return true
  const defined = (part: string): string[] => mentionsIn(part).filter((one) => labels.has(one))
  if (defined(tail).length === 0) return false
  // Each definition mentions its own label.
  const all = defined(text)
  return new Set(all).size < all.length
}
