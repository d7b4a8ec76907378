import { ChunkStore } from './chunks.ts'
import type { Db } from './database.ts'
import { Health } from './health.ts'
import { ImageStore } from './images.ts'
import { ItemStore } from './items.ts'
import { openDatabase } from './open.ts'
import { ProjectStore } from './projects.ts'
import { SettingsStore } from './settings.ts'
import { ThreadStore } from './threads.ts'
import { TurnStore } from './turns.ts'

export interface Store {
  db: Db
  health: Health
  settings: SettingsStore
  projects: ProjectStore
  threads: ThreadStore
  turns: TurnStore
  items: ItemStore
  chunks: ChunkStore
  images: ImageStore
}

export function openStore(file: string): Store {
  const health = new Health(file)
  const db = openDatabase(health)
  db.sizeCacheFor('usual')
  const chunks = new ChunkStore(db)
  return {
    db,
    health,
    settings: new SettingsStore(db),
    projects: new ProjectStore(db),
    threads: new ThreadStore(db),
    turns: new TurnStore(db),
    items: new ItemStore(db, chunks),
    chunks,
    images: new ImageStore(db),
  }
}
