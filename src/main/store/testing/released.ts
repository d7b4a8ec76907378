import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { onTestFinished } from 'vitest'
import { engineCalls } from '../../../shared/contract/index.ts'
import { createDispatch } from '../../engine/dispatch.ts'
import { startEngine } from '../../engine/engine.ts'
import { tempFolder } from '../../testing/temp.ts'

/** Each archive here is a data folder and its project, as a released Belay left them. */
export function unpack(format: number) {
  const root = tempFolder()
  execFileSync('tar', ['-xzf', join(import.meta.dirname, `format-${format}.tar.gz`), '-C', root])
  const data = join(root, 'data')
  return { root, data, file: join(data, 'belay.db'), folder: join(root, 'my shop') }
}

/** The project itself is left where it was made, to be located as a person would. */
export function unpackWithWorktrees(format: number) {
  const unpacked = unpack(format)
  const { root, file } = unpacked
  const madeIn = readFileSync(join(root, 'made-in.txt'), 'utf8')
  const database = new Database(file)
  const moved = (column: string) => `${column} = replace(${column}, @madeIn, @root)`
  for (const sql of [
    `UPDATE projects SET ${moved('folder')} WHERE id IN (SELECT project_id FROM worktrees)`,
    `UPDATE worktrees SET ${moved('root')}`,
    `UPDATE imports SET ${moved('path')}`,
  ]) {
    database.prepare(sql).run({ madeIn, root })
  }
  database.close()
  return unpacked
}

export async function startOn(root: string) {
  const engine = await startEngine(join(root, 'data'), { HOME: root, PATH: '/usr/bin:/bin' })
  let closing: Promise<void> | undefined
  const close = () => (closing ??= engine.close())
  onTestFinished(close)
  const dispatch = createDispatch(engineCalls, engine.handlers)
  async function call(name: keyof typeof engineCalls, input = {}): Promise<any> {
    const reply = await dispatch(name, input)
    if (!reply.ok) throw new Error(reply.message)
    return engineCalls[name].output.parse(reply.value)
  }
  async function restore(checkpointId: string) {
    const preview = await call('restore.preview', { target: { checkpointId } })
    return call('restore.confirm', {
      ...{ previewId: preview.id, scope: 'everything', files: [...preview.files.keys()] },
      databases: preview.databases.map(({ key }: any) => key),
    })
  }
  return { engine, call, restore, close }
}
