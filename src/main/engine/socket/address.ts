import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import type { Server } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { hasCode, isMissing, messageOf } from '../../../shared/errors.ts'
import { runFolderOf } from '../data-folder.ts'

/** macOS has room for 104 bytes with the closing zero, and a longer path is cut in silence. */
const MAX_PATH_BYTES = 103
const SOCKET_NAME = 'socket'
const SPARE_PREFIX = 'belay-run-'

/**
 * Kept in a file that only this user can read. The secrets do for a named pipe what the private
 * folder does for a socket, and expose a stranger who listens where a dead owner did.
 */
export interface Address {
  path: string
  /** What a caller must say. */
  key: string
  /** What the owner must answer. */
  proof: string
}

const addressFileOf = (dataFolder: string): string => join(runFolderOf(dataFolder), 'address.json')

/** Null if there is none, or only a part of one. It may be a dead owner's. */
export function readAddress(dataFolder: string): Address | null {
  try {
    const found = JSON.parse(readFileSync(addressFileOf(dataFolder), 'utf8')) as Address | null
    return typeof found?.path === 'string' ? found : null
  } catch (error) {
    if (isMissing(error) || error instanceof SyntaxError) return null
    throw error
  }
}

function removeSpareFolder(path: string): void {
  if (basename(path) !== SOCKET_NAME || !basename(dirname(path)).startsWith(SPARE_PREFIX)) return
  try {
    rmSync(path, { force: true })
    rmdirSync(dirname(path))
  } catch (error) {
    // It has gone, or is no longer ours.
    if (!hasCode(error, 'ENOENT', 'ENOTEMPTY', 'EACCES', 'EPERM')) throw error
  }
}

/** Only for the holder of the lock. */
export function withdrawAddress(dataFolder: string): void {
  const address = readAddress(dataFolder)
  rmSync(addressFileOf(dataFolder), { force: true })
  rmSync(join(runFolderOf(dataFolder), SOCKET_NAME), { force: true })
  if (address) removeSpareFolder(address.path)
}

/** Best first. The data folder may lie too deep, or on a disk that can't hold a socket. */
function placesFor(dataFolder: string): (() => string)[] {
  if (process.platform === 'win32') return [() => `\\\\.\\pipe\\belay-${randomUUID()}`]
  const spare = (parent: string) => () => join(mkdtempSync(join(parent, SPARE_PREFIX)), SOCKET_NAME)
  return [() => join(runFolderOf(dataFolder), SOCKET_NAME), spare(tmpdir()), spare('/tmp')]
}

/** Clears away what a killed owner left, listens, and says where. Only for the holder of the lock. */
export async function listen(server: Server, dataFolder: string): Promise<Address> {
  withdrawAddress(dataFolder)
  const causes: string[] = []
  for (const place of placesFor(dataFolder)) {
    let path = ''
    try {
      path = place()
      if (Buffer.byteLength(path) > MAX_PATH_BYTES) throw new Error(`${path} is too long`)
      await once(server.listen(path), 'listening')
      const address = { path, key: randomUUID(), proof: randomUUID() }
      writeFileSync(addressFileOf(dataFolder), JSON.stringify(address), { mode: 0o600 })
      return address
    } catch (error) {
      causes.push(messageOf(error))
      server.close()
      removeSpareFolder(path)
    }
  }
  throw new Error(`No socket could be opened for the command line: ${causes.join('; ')}`)
}
