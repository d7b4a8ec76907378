import { formatCount } from '../../../shared/format.ts'

export const leftOut = (count: number): string =>
  `\n[… ${formatCount(count)} characters left out …]\n`

/** Keeps the start and the end, and says how much is missing between them. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed()
  const head = Math.floor(limit / 3)
  const tail = text.slice(text.length - (limit - head))
  return (text.slice(0, head) + leftOut(text.length - limit) + tail).toWellFormed()
}
