import { threadTables } from './001-threads.ts'

/** In order. A released migration never changes: add another. */
export const MIGRATIONS: string[] = [threadTables]
