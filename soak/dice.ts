import { createHash } from 'node:crypto'

/** Seeded chance. Each name has a sequence of its own, so timing can't change what anyone draws. */
export class Dice {
  readonly #key: string
  #draws = 0

  constructor(seed: number, name: string) {
    this.#key = `${seed}/${name}`
  }

  below(limit: number): number {
    const digest = createHash('sha256')
      .update(`${this.#key}/${this.#draws++}`)
      .digest()
    return digest.readUInt32BE() % limit
  }

  percent(chance: number): boolean {
    return this.below(100) < chance
  }

  pick<Value>(values: readonly Value[]): Value {
    return values[this.below(values.length)] as Value
  }

  shuffled<Value>(values: readonly Value[]): Value[] {
    const left = [...values]
    return values.flatMap(() => left.splice(this.below(left.length), 1))
  }
}
