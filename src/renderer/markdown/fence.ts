import type { Nodes } from 'mdast'

export interface Fence {
  label: string
  code: string
  /** What follows the closing line. */
  rest: string
}

const OPENING = /^\n*(?:(`{3,})([^`\r\n]*)|(~{3,})([^\r\n]*))\n/

/** The fenced code that a text starts with, read without the parser, since it can be very long. */
export function leadingFence(text: string): Fence | null {
  const opening = OPENING.exec(text)
  if (!opening) return null
  const label = (opening[2] ?? opening[4] ?? '').trim().split(/[\s,]/, 1)[0] ?? ''
  // From the opening's own line end, so that every line follows one.
  const body = text.slice(opening[0].length - 1)
  const closing = new RegExp(`\\n {0,3}${opening[1] ?? opening[3]}+[ \\t\\r]*(?:\\n|$)`).exec(body)
  if (!closing) return { label, code: body.slice(1).replace(/(\r\n?|\n)$/, ''), rest: '' }
  return {
    label,
    code: body.slice(1, closing.index).replace(/\r$/, ''),
    rest: body.slice(closing.index + closing[0].length),
  }
}

/** The block that a text, a list or an item ends in, however deep in lists. */
export function lastInLists(node: Nodes | undefined): Nodes | undefined {
  const isOuter = node?.type === 'root' || node?.type === 'list' || node?.type === 'listItem'
  return isOuter ? lastInLists(node.children.at(-1)) : node
}

/** A fence that its item's end cuts short keeps other blank lines than one that ends the text. */
export function endsInUnclosedFence(node: Nodes | undefined, text: string): boolean {
  const last = lastInLists(node)
  if (last?.type !== 'code') return false
  const source = text.slice(last.position?.start.offset, last.position?.end.offset)
  const marker = /^(`{3,}|~{3,})/.exec(source)?.[0]
  if (!marker) return false
  const closing = new RegExp(`\\n\\s*${marker}+\\s*$`)
  return !closing.test(source) || closing.test(`\n${last.value}`)
}
