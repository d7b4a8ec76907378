/** In a copy's text, where each character is a byte of UTF-8, which never holds 0xfe or 0xff. */
const ONE_WORD = /^[\w\x80-\xfd]+$/
const TIER_END = '\xfe'
const SPACE = 0x20

/** Such a query can only match within a word, so a text's list of words is enough to count it. */
export const isWithinWord = (query: string): boolean => ONE_WORD.test(query)

const IS_LETTER = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(isWithinWord(String.fromCharCode(byte))),
)
const SLOTS = 2 ** 16

interface Word {
  start: number
  length: number
  count: number
}

function isAt(text: Uint8Array, { start, length }: Word, at: number): boolean {
  for (let index = 0; index < length; index++) {
    if (text[start + index] !== text[at + index]) return false
  }
  return true
}

/**
 * A `Map` would need a string for each word, and four times as long. Where two words share a slot,
 * one may be listed more than once, and its counts still add up.
 */
function countWords(text: Uint8Array): Word[] {
  const words: Word[] = []
  const slots = new Int32Array(SLOTS)
  let start = 0
  let hash = 0
  for (let at = 0; at <= text.length; at++) {
    const byte = at < text.length ? (text[at] ?? 0) : 0
    if (IS_LETTER[byte]) {
      hash = Math.imul(hash ^ byte, 0x9e3779b1)
      continue
    }
    const length = at - start
    if (length > 0) {
      const slot = hash >>> 16
      const number = slots[slot] ?? 0
      const known = number > 0 ? words[number - 1] : undefined
      if (known?.length === length && isAt(text, known, start)) known.count++
      else slots[slot] = words.push({ start, length, count: 1 })
    }
    start = at + 1
    hash = 0
  }
  return words
}

/** A text's words, in tiers: the nth has those whose count has its nth bit set. */
export function listWords(text: Uint8Array): Buffer {
  // No word is in more tiers than it has occurrences, and there are 32 at most.
  const list = Buffer.allocUnsafe(text.length + 33)
  let end = 0
  for (let words = countWords(text); words.length > 0;) {
    for (const word of words) {
      if (word.count & 1) {
        for (let index = 0; index < word.length; index++)
          list[end++] = text[word.start + index] ?? 0
        list[end++] = SPACE
      }
      word.count >>>= 1
    }
    end += list.write(TIER_END, end, 'latin1')
    words = words.filter(({ count }) => count > 0)
  }
  return list.subarray(0, end)
}

export function countIn(text: string, pattern: RegExp): number {
  let count = 0
  // A failed test resets `lastIndex`, so the pattern is ready for the next text.
  while (pattern.test(text)) count++
  return count
}

/** The count in the text from which the list was made. */
export const countInList = (list: string, pattern: RegExp): number =>
  list.split(TIER_END).reduce((sum, words, tier) => sum + countIn(words, pattern) * 2 ** tier, 0)
