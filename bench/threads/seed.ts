import { hash } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { stretchesOf, textsOf } from '../../src/main/conversation/find/stretches.ts'
import { databaseFileOf } from '../../src/main/engine/data-folder.ts'
import { startEngine } from '../../src/main/engine/engine.ts'
import { VERSION as INDEX_VERSION } from '../../src/main/search/index-file.ts'
import { openStore, type Store } from '../../src/main/store/index.ts'
import { MIGRATIONS } from '../../src/main/store/migrations/index.ts'
import { commitAll, writeFiles } from '../../src/main/testing/repository.ts'
import { DEFAULT_CHOICES } from '../../src/shared/workspace.ts'
import { Content } from './content.ts'
import { ThreadWriter } from './thread-writer.ts'

const CACHE = join(import.meta.dirname, '..', '..', '.cache', 'bench-threads')
const PROJECTS = ['shop', 'billing', 'mobile', 'website', 'reports', 'infra', 'admin', 'mailer']
const FILES = 200
const SHORT = 100

export interface SeededThread {
  id: string
  title: string
  items: number
}

export interface Seeded {
  /** A data folder to copy. */
  data: string
  /** What find searches in the long thread, as a file. */
  text: string
  projectId: string
  long: SeededThread
  short: SeededThread
  /** Two more of 100 items, in which to wait between samples. */
  others: [SeededThread, SeededThread]
}

/** `scale` 1 is 1,000 threads, of which the long one has 50,000 items. */
function fill(store: Store, root: string, scale: number): Omit<Seeded, 'data' | 'text'> {
  const content = new Content(1)
  const places = PROJECTS.map((name) => {
    const folder = join(root, name)
    const files = new Map<string, string[]>()
    while (files.size < (name === 'shop' ? FILES : 10)) {
      files.set(`src/${content.noun()}/${content.name()}.ts`, content.code(30 + content.size(150)))
    }
    const save = (): void =>
      writeFiles(
        folder,
        Object.fromEntries([...files].map(([at, all]) => [at, `${all.join('\n')}\n`])),
      )
    save()
    commitAll(folder)
    return { project: store.projects.ensure(folder), files, save }
  })
  const add = (
    at: number,
    title: string,
    ...parts: [count: number, seed: number][]
  ): SeededThread => {
    const place = places[at % places.length]
    if (!place) throw new Error('There is no project.')
    const id = store.threads.create(place.project.id, 'builtin', DEFAULT_CHOICES)
    const text = new Content(1)
    const writer = new ThreadWriter(store, { ...place, threadId: id }, text)
    for (const [count, seed] of parts) {
      text.restart(seed)
      writer.write(count, count > SHORT ? count / 3 : Infinity)
    }
    store.threads.rename(id, title)
    store.threads.mark(id, { empty: false })
    return { id, title, items: parts.reduce((sum, [count]) => sum + count, 0) }
  }
  const fresh = (): number => 1 + content.below(2 ** 30)
  for (let count = 4; count < 1000 * scale; count++) {
    add(count, content.sentence().slice(0, 40), [8, fresh()])
  }
  // The long thread ends as the short one does, so that opening either draws the same rows.
  const threads = {
    others: [add(0, 'One thread', [SHORT, fresh()]), add(0, 'Another thread', [SHORT, fresh()])],
    short: add(0, 'The short thread', [SHORT, 7]),
    long: add(0, 'The long thread', [50_000 * scale - SHORT, fresh()], [SHORT, 7]),
  } satisfies Partial<Seeded>
  for (const { save } of places) save()
  store.settings.remember('lastThread', threads.short.id)
  return { ...threads, projectId: store.threads.get(threads.long.id).projectId }
}

/** Belay builds the search index once, in the background. Left undone, that would be measured too. */
async function indexForSearch(data: string, home: string): Promise<void> {
  const engine = await startEngine(data, { HOME: home, PATH: '/usr/bin:/bin' })
  const indexed = new Promise<void>((resolve) =>
    engine.events.subscribe(({ name, payload }) => {
      if (name === 'search.indexed' && payload.indexing === null) resolve()
    }),
  )
  await Promise.all([indexed, engine.handlers['search.prepare']({})])
  await engine.close()
}

/** Kept in `.cache` until the schema or this code changes. */
export async function seeded(scale: number): Promise<Seeded> {
  const sources = ['seed.ts', 'thread-writer.ts', 'content.ts'].map((name) =>
    fs.readFileSync(join(import.meta.dirname, name), 'utf8'),
  )
  const version = hash('sha1', [...MIGRATIONS, INDEX_VERSION, ...sources].join())
  const root = join(CACHE, String(scale))
  const note = join(root, `${version}.json`)
  if (fs.existsSync(note)) return JSON.parse(fs.readFileSync(note, 'utf8')) as Seeded

  console.error(`Storing ${(1000 * scale).toLocaleString('en')} threads.`)
  fs.rmSync(root, { recursive: true, force: true })
  const [data, text] = [join(root, 'data'), join(root, 'long-thread.txt')]
  fs.mkdirSync(data, { recursive: true })
  const store = openStore(databaseFileOf(data))
  const result = { ...store.db.transaction(() => fill(store, root, scale)), data, text }
  for (const stretch of stretchesOf(store.db, result.long.id)) {
    fs.appendFileSync(text, [...textsOf(store.db, stretch)].map(([, part]) => `${part}\n`).join(''))
  }
  store.db.close()
  await indexForSearch(data, root)
  fs.writeFileSync(note, JSON.stringify(result))
  return result
}
