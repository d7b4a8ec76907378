/** In a copy's text, where each character is a byte of UTF-8, which never holds 0xfe or 0xff. */
const WORDS = /[\w\x80-\xfd]+/g
const ONE_WORD = /^[\w\x80-\xfd]+$/
const TIER_END = '\xfe'

/** Such a query can only match within a word, so a text's list of words is enough to count it. */
export const isWithinWord = (query: string): boolean => ONE_WORD.test(query)

/** A text's distinct words, in tiers: the nth has those whose count has its nth bit set. */
export function listWords(text: string): string {
  const counts = new Map<string, number>()
  for (const word of text.match(WORDS) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1)
  const tiers: string[][] = []
  for (const [word, count] of counts) {
    for (let tier = 0; count >>> tier > 0; tier++) {
      const words = (tiers[tier] ??= [])
      if ((count >>> tier) & 1) words.push(word)
    }
  }
  return tiers.map((words) => words.join(' ')).join(TIER_END)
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
