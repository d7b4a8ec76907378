import { detailText, rowText } from '../../../shared/find.ts'
import type { Item } from '../../../shared/items.ts'
import { isUnfinished, type StoredDetail } from '../../store/items.ts'
import { RowPacker } from './packed-rows.ts'
import type { Row } from './types.ts'

/** An item that may still change. Its position is left for whoever stores it. */
export interface Draft<Kind extends Item = Item> extends Partial<Pick<Row, 'chunks' | 'images'>> {
  item: Kind
  detail?: StoredDetail
  /** It has changed, and is not yet packed. */
  isDue?: boolean
}

export type Base = Pick<Item, 'id' | 'parentId' | 'turnId' | 'at' | 'position'>

function toRow({ item, detail, chunks = [], images = [] }: Draft): Row {
  const { id, parentId, type } = item
  return {
    id,
    parentId,
    type,
    unfinished: isUnfinished(item),
    rowText: rowText(item),
    data: JSON.stringify({ ...item, position: undefined }),
    detail: detail && [detailText(detail), JSON.stringify(detail.body), detail.call, detail.result],
    chunks,
    images,
  }
}

/** Names the items that records give, and packs those that have changed. */
export class Drafts {
  /** The time of the record being read. */
  at = 0
  /** The record was stored before, and is read again only to know what follows it. */
  replaying = false
  readonly #packer = new RowPacker()
  /** Not a Set, whose discarded tables would keep every draft until a full garbage collection. */
  readonly #due: Draft[] = []
  #record = (): string => ''
  #given = 0

  beginBatch(space: ArrayBuffer): void {
    this.#packer.begin(space)
  }

  /** Its items' ids follow from this name, so that reading it again gives the same ones. */
  beginRecord(name: () => string): void {
    // Rows keep their order, and one that is still running will most likely change in this batch.
    while (this.#due[0] && !isUnfinished(this.#due[0].item)) this.#packFirst()
    this.#record = name
    this.#given = 0
  }

  base(turnId: string | null, parentId: string | null = null): Base {
    const id = `${this.#record()}-${this.#given++}`
    return { id, parentId, turnId, at: this.at, position: 0 }
  }

  save(draft: Draft): void {
    if (this.replaying || draft.isDue) return
    draft.isDue = true
    this.#due.push(draft)
  }

  endBatch(): ReturnType<RowPacker['end']> {
    while (this.#due.length > 0) this.#packFirst()
    return this.#packer.end()
  }

  #packFirst(): void {
    const draft = this.#due.shift()
    if (!draft) return
    this.#packer.add(toRow(draft))
    draft.chunks = undefined
    draft.isDue = false
  }
}
