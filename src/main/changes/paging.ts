import { FILES_PER_PAGE } from '../../shared/changes.ts'

/** The wanted page of a list, or its last if the list has shrunk. */
export function pageOf<Item>(items: Item[], wanted = 0): { page: number; shown: Item[] } {
  const page = Math.max(0, Math.min(wanted, Math.ceil(items.length / FILES_PER_PAGE) - 1))
  return { page, shown: items.slice(page * FILES_PER_PAGE, (page + 1) * FILES_PER_PAGE) }
}
