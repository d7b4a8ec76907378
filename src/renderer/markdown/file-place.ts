export interface FilePlace {
  path: string
  line?: number
}

/** A `path:line` in running text, with any column or last line after it. */
export const FILE_MENTION =
  /(?<![\p{L}\p{N}_./@~+-])[\p{L}\p{N}_./@~+-]{1,300}:\d{1,8}(?:[:-]\d{1,8})?/gu

const LINE_SUFFIX = /(?::(\d{1,8})(?:[:-]\d+)?|#L(\d{1,8})(?:-L?\d+)?)$/

/** Reads `src/a.ts`, `src/a.ts:12`, `src/a.ts:12:5` or `src/a.ts#L12`. Null if it can't be a file. */
export function parseFilePlace(target: string): FilePlace | null {
  if (target.length > 400) return null
  const suffix = LINE_SUFFIX.exec(target)
  const path = target.slice(0, suffix?.index).replace(/^file:\/\//, '')
  const line = Number(suffix?.[1] ?? suffix?.[2] ?? 0)
  if (!/\p{L}/u.test(path) || /[\0\n]|:\/\//.test(path)) return null
  if (line > 0) return { path, line }
  return /[./]/.test(path) ? { path } : null
}
