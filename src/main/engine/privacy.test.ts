import { chmodSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openIndex } from '../search/index-file.ts'
import { openStore } from '../store/index.ts'
import { tempFolder } from '../testing/temp.ts'
import { tryLock } from './lock.ts'

const modeOf = (...parts: string[]) => statSync(join(...parts)).mode & 0o777

test("a data folder that is all Belay's is closed to others", () => {
  const data = tempFolder({ 'belay.db': '', 'checkpoints/a': '', '.DS_Store': '' })
  chmodSync(data, 0o755)
  tryLock(data)!.release()
  expect(modeOf(data)).toBe(0o700)
})

test("one that holds other things stays open, and Belay's parts of it are closed", () => {
  const data = tempFolder({ 'notes.txt': '', 'checkpoints/a': '' })
  for (const name of ['', 'notes.txt', 'checkpoints']) chmodSync(join(data, name), 0o755)
  const lock = tryLock(data)!
  const [store, index] = [openStore(join(data, 'belay.db')), openIndex(join(data, 'search.db'))]
  store.health.check()
  const names = readdirSync(data)
  expect(names).toEqual(expect.arrayContaining(['belay.db-wal', 'search.db-wal', 'worktrees']))
  expect(names.filter((name) => modeOf(data, name) & 0o077)).toEqual(['notes.txt'])
  expect(modeOf(data)).toBe(0o755)
  for (const open of [store.db, index]) open.close()
  lock.release()
})
