import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { programPath } from './servers.ts'
import { tempFolder } from '../../testing/temp.ts'

const TOOLS = ['pg_dump', 'pg_restore', 'psql', 'mariadb', 'mariadb-dump']

/**
 * Scripts to put first on PATH. Each records its command line, runs its part of `before` (in which
 * `$real` is the true tool), and then hands over to that tool.
 */
export function toolShims(before: Record<string, string> = {}) {
  const dir = tempFolder()
  const log = join(dir, 'log')
  for (const name of TOOLS) {
    const script = [
      '#!/bin/sh',
      `real='${programPath(name)}'; here='${dir}'`,
      `echo "${name} $*" >> '${log}'`,
      before[name] ?? '',
      'exec "$real" "$@"',
    ]
    writeFileSync(join(dir, name), script.join('\n'), { mode: 0o755 })
  }
  return {
    dir,
    env: { PATH: dir + delimiter + process.env.PATH },
    commandLines: () => (existsSync(log) ? readFileSync(log, 'utf8') : ''),
  }
}
