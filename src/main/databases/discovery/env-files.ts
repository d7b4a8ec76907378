import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { parse } from 'dotenv'
import type { Discovery } from '../types.ts'
import { isMissing, messageOf } from '../../../shared/errors.ts'

/** A later file overrides an earlier one. */
const ENV_FILES = [
  'prisma/.env',
  '.env',
  '.env.dev',
  '.env.development',
  '.env.local',
  '.env.dev.local',
  '.env.development.local',
]
const MAX_BYTES = 1024 ** 2

export interface Assignment {
  value: string
  singleQuoted: boolean
}

function decode(bytes: Buffer): string {
  // Without a byte order mark, UTF-16 shows in the zero half of the first character.
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0
  const littleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0
  if (bigEndian || littleEndian) {
    return new TextDecoder(bigEndian ? 'utf-16be' : 'utf-16le').decode(bytes)
  }
  // PowerShell's `>>` appends UTF-16 lines to a file of any encoding.
  const narrow = bytes.includes(0) ? bytes.filter((byte) => byte !== 0) : bytes
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(narrow)
  } catch {
    return new TextDecoder('windows-1252').decode(narrow)
  }
}

/** The text of a small settings file, or null where there is none. */
export async function readSettingsFile(path: string): Promise<string | null> {
  try {
    const stats = await stat(path)
    // A Python virtual environment is often named `.env`.
    if (stats.isDirectory()) return null
    if (!stats.isFile()) throw new Error('It is a pipe or a device, which Belay does not read.')
    if (stats.size > MAX_BYTES) throw new Error('It is larger than 1 MB.')
    return decode(await readFile(path))
  } catch (error) {
    if (isMissing(error)) return null
    throw error
  }
}

export async function readEnvFiles(
  folder: string,
): Promise<{ assignments: Map<string, Assignment>; unreadable: Discovery['notCovered'] }> {
  const assignments = new Map<string, Assignment>()
  const unreadable: Discovery['notCovered'] = []
  const reads = await Promise.allSettled(
    ENV_FILES.map((name) => readSettingsFile(join(folder, name))),
  )
  for (const [index, read] of reads.entries()) {
    if (read.status === 'rejected') {
      const reason = `The file could not be read. ${messageOf(read.reason)}`
      unreadable.push({ label: ENV_FILES[index] ?? '.env', reason })
      continue
    }
    // dotenv reads a run of blank lines again from each of them.
    const text = (read.value ?? '').replace(/\s{40,}/g, (run) => (/[\r\n]/.test(run) ? '\n' : ' '))
    const quoted = new Set(text.split("'").slice(1, -1))
    for (const [name, value] of Object.entries(parse(text))) {
      const singleQuoted = value.split("'").every((part) => quoted.has(part))
      assignments.set(name, { value, singleQuoted })
    }
  }
  return { assignments, unreadable }
}
