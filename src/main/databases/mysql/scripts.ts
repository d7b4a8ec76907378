import { createReadStream, createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'

// Dumps are read and written as Latin-1, which keeps every byte as it is.
const asBytes = (text: string): string => Buffer.from(text).toString('latin1')

async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string[]> {
  let partial = ''
  for await (const chunk of chunks) {
    const lines = chunk.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop() ?? ''
    yield lines
  }
  yield [partial]
}

/**
 * Keeps a rehearsal away from the real database, which a dump names in a few places, and stops its
 * events from firing.
 */
function rehearsalRewriter(database: string): (line: string) => string {
  const name = RegExp.escape(asBytes(database))
  const quoted = `\`${RegExp.escape(asBytes(database.replaceAll('`', '``')))}\``
  const qualifier = new RegExp(`(?<![\\w$])(${quoted}|"${name}"|${name})\\s*\\.\\s*`, 'gi')
  const sequence = new RegExp(`\\b((?:next|last|set)val\\()${quoted}\\.`, 'g')
  const alterDatabase = new RegExp(`^ALTER DATABASE ${quoted}`)
  let inTriggerHead = false
  return (line) => {
    inTriggerHead ||= /^\/\*!50003 CREATE.*?\*\/ \/\*!50003 +TRIGGER\b/i.test(line)
    if (inTriggerHead) {
      const headLength = line.search(/\bEACH\s+ROW\b|^DELIMITER ;$/i)
      inTriggerHead = headLength === -1
      const head = inTriggerHead ? line : line.slice(0, headLength)
      return head.replace(qualifier, '') + line.slice(head.length)
    }
    if (line.startsWith('/*!50106 CREATE')) {
      return line.replace(/( ON COMPLETION (?:NOT )?PRESERVE) ENABLE\b/, '$1 DISABLE')
    }
    if (line.startsWith('  `')) return line.replace(sequence, '$1')
    return line.replace(alterDatabase, 'ALTER DATABASE')
  }
}

export interface Script {
  path: string
  opening: string
  dumpFile: string
  /** The database that the dump came from, when the script is for a rehearsal elsewhere. */
  rehearsalOf?: string
}

/** Writes the opening statements and the dump into one file, for one run of the client. */
export async function writeScript({ path, opening, dumpFile, rehearsalOf }: Script): Promise<void> {
  await pipeline(
    createReadStream(dumpFile, { encoding: 'latin1', highWaterMark: 1024 ** 2 }),
    async function* (chunks: AsyncIterable<string>) {
      yield asBytes(`${opening}\n`)
      if (rehearsalOf === undefined) {
        yield* chunks
        return
      }
      const rewrite = rehearsalRewriter(rehearsalOf)
      for await (const lines of linesOf(chunks)) {
        yield lines.map((line) => `${rewrite(line)}\n`).join('')
      }
    },
    createWriteStream(path, { encoding: 'latin1', mode: 0o600 }),
  )
}
