import { threadTables } from './001-threads.ts'
import { historyTables } from './002-history.ts'
import { reviewTables } from './003-review.ts'

/** In order. A released migration never changes: add another. */
export const MIGRATIONS: string[] = [threadTables, historyTables, reviewTables]
