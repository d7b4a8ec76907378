import { join } from 'node:path'
import { readOrNull } from '../fs.ts'

/** The bytes of stat data before each entry's id. */
const STAT_BYTES = 40
const EXTENDED = 0x4000

export interface GitIndex {
  /** Every tracked path, each ended by a zero byte. */
  names: Buffer
  /** For each name, in order, what git last saw there. */
  blobAt(position: number): { oid: string; size: number } | null
}

/** Reads versions 2 to 4. isomorphic-git reads only the first, and turns names into text. */
function parse(file: Buffer, oidBytes: number): GitIndex & { shared: string | null } {
  const version = file.readUInt32BE(4)
  const starts = new Uint32Array(Math.min(file.readUInt32BE(8), file.length))
  let names = Buffer.allocUnsafe(file.length)
  let [at, written, previous] = [12, 0, 0]
  for (let position = 0; position < starts.length; position++) {
    const start = (starts[position] = at)
    at += STAT_BYTES + oidBytes
    at += file.readUInt16BE(at) & EXTENDED ? 4 : 2
    const nameStart = written
    if (version === 4) {
      // Each name says how much of the one before it to drop.
      let dropped = -1
      do dropped = (dropped + 1) * 128 + (file.readUInt8(at) & 0x7f)
      while (file.readUInt8(at++) & 0x80)
      if (names.length - written < 65_536) names = Buffer.concat([names], names.length * 2 + 65_536)
      written += names.copy(names, written, previous, Math.max(previous, written - 1 - dropped))
    }
    for (let byte = 1; byte !== 0;) names[written++] = byte = file[at++] ?? 0
    if (version !== 4) at = start + ((at - start + 7) & ~7)
    previous = nameStart
  }
  const isSplit = file.toString('latin1', at, at + 4) === 'link'
  return {
    names: names.subarray(0, written),
    shared: isSplit ? file.toString('hex', at + 8, at + 8 + oidBytes) : null,
    blobAt: (position) => {
      const start = starts[position]
      if (start === undefined) return null
      const oid = file.toString('hex', start + STAT_BYTES, start + STAT_BYTES + oidBytes)
      return { oid, size: file.readUInt32BE(start + STAT_BYTES - 4) }
    },
  }
}

/** Null if there is no index that git itself could read, so that nothing is tracked. */
export function readGitIndex(gitDir: string, oidBytes: number, name = 'index'): GitIndex | null {
  const file = readOrNull(join(gitDir, name))
  if (file?.toString('latin1', 0, 4) !== 'DIRC') return null
  try {
    const index = parse(file, oidBytes)
    const shared = index.shared && readGitIndex(gitDir, oidBytes, `sharedindex.${index.shared}`)
    return shared ? { ...index, names: Buffer.concat([index.names, shared.names]) } : index
  } catch (error) {
    if (error instanceof RangeError) return null
    throw error
  }
}
