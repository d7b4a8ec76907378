const BEYOND_ASCII = /[^\0-\x7f]+/g
const HAS_CASE = /[\p{Cased}\p{Changes_When_Casemapped}]/gu
/** No later character has a case. */
const LAST_CASED = 0x1f189

let everyCased: string | undefined
const firstOfKind = new Map<string, string>()

function listCased(): string {
  let all = ''
  for (let point = 0x80; point <= LAST_CASED; point++) all += String.fromCodePoint(point)
  return `abcdefghijklmnopqrstuvwxyz${all.match(HAS_CASE)?.join('') ?? ''}`
}

function foldLetter(letter: string): string {
  let first = firstOfKind.get(letter)
  if (first === undefined) {
    first = new RegExp(letter, 'iu').exec((everyCased ??= listCased()))?.[0] ?? letter
    firstOfKind.set(letter, first)
  }
  return first
}

/**
 * Gives one spelling to all the texts that `findPattern` takes for equal, so that the count agrees
 * with the highlights. `toLowerCase` alone would keep ς and σ apart, and make two letters of İ.
 */
export function fold(text: string): string {
  // Most text is ASCII, and this is the quickest way to tell.
  if (Buffer.byteLength(text) === text.length) return text.toLowerCase()
  return text
    .split('İ')
    .map((piece) => piece.toLowerCase())
    .join('İ')
    .replace(BEYOND_ASCII, (run) => run.replace(HAS_CASE, foldLetter))
}
