import { stripVTControlCharacters } from 'node:util'

const KEPT_CHARACTERS = 8192

/** The end of what a program printed, for error messages. */
export class OutputTail {
  #raw = ''

  add(text: string): void {
    this.#raw = (this.#raw + text).slice(-KEPT_CHARACTERS)
  }

  text(): string {
    return stripVTControlCharacters(this.#raw)
      .replace(/(?![\n\t])\p{Cc}/gu, '')
      .toWellFormed()
      .trim()
  }
}
