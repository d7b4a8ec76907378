// Runs on Electron's Node, the only one that can load the app's SQLite. Reads a thread from stdin.
import { randomUUID } from 'node:crypto'
import { json } from 'node:stream/consumers'
import { DEFAULT_CHOICES } from '../../src/shared/workspace.ts'
import { openStore } from '../../src/main/store/index.ts'

const CHUNK = 1_000_000

const { file, folder, rows }: any = await json(process.stdin)
const store = openStore(file)
const threadId = store.threads.create(store.projects.ensure(folder).id, 'claude', DEFAULT_CHOICES)

function save(siblings: any[], parentId: string | null) {
  for (const [position, { stored, output = '', children = [], ...row }] of siblings.entries()) {
    const id = randomUUID()
    const at = Date.now() - 60_000
    const counted = row.type === 'action' && { childCount: children.length }
    store.items.save(threadId, { id, position, parentId, turnId: null, at, ...row, ...counted })
    if (stored) store.items.saveDetail(id, stored)
    for (let from = 0; from < output.length; from += CHUNK) {
      store.chunks.append(id, output.slice(from, from + CHUNK))
    }
    save(children, id)
  }
}

store.db.transaction(() => save(rows, null))
store.threads.rename(threadId, 'An earlier thread')
store.threads.mark(threadId, { empty: false })
store.settings.remember('lastThread', threadId)
store.db.close()
