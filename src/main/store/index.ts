import { ChunkStore } from './chunks.ts'
import { openDatabase, type Db } from './database.ts'
import { ImageStore } from './images.ts'
import { ItemStore } from './items.ts'
import { ProjectStore } from './projects.ts'
import { SettingsStore } from './settings.ts'
import { ThreadStore } from './threads.ts'
import { TurnStore } from './turns.ts'

export interface Store {
  db: Db
  settings: SettingsStore
  projects: ProjectStore
  threads: ThreadStore
  turns: TurnStore
  items: ItemStore
  chunks: ChunkStore
  images: ImageStore
}

export function openStore(file: string): Store {
  const db = openDatabase(file)
  const chunks = new ChunkStore(db)
  return {
    db,
    settings: new SettingsStore(db),
    projects: new ProjectStore(db),
    threads: new ThreadStore(db),
    turns: new TurnStore(db),
    items: new ItemStore(db, chunks),
    chunks,
    images: new ImageStore(db),
  }
}
