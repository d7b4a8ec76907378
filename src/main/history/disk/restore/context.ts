import type { ObjectStore } from '../objects/object-store.ts'
import type { CoverageRules } from '../scan/coverage-rules.ts'
import type { Contents } from '../snapshots/contents.ts'
import type { Snapshot, StoredPath } from '../types.ts'
import type { Work } from '../work.ts'

/** What planning and writing need of the store. */
export interface RestoreContext {
  folder: string
  objects: ObjectStore
  contents: Contents
  coverage: CoverageRules
  /** `named` paths are read again, and covered in this snapshot even if ignored. */
  save(named: StoredPath[], scan: 'full' | 'quick', work: Work): Promise<Snapshot>
  /** As of the last save. */
  isIgnored(path: StoredPath): boolean
  keepCovering(paths: StoredPath[]): Promise<void>
}
