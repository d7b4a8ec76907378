import { messageOf } from '../../shared/errors.ts'
import { appendToLog } from './file.ts'
import { redact } from './redact.ts'

const MOST_FRAMES = 8
/** A failure that repeats would otherwise push its own cause out of the log. */
const QUIET_MS = 10_000

let dataFolder: string | null = null
let isFailing = false
const recent = new Map<string, number>()

/** Until this is called, as in a one-shot command, nothing is written. */
export function openLog(folder: string | null): void {
  dataFolder = folder
  recent.clear()
}

function write(level: 'info' | 'error', text: string, frames: string[] = []): void {
  if (dataFolder === null) return
  const entry = [text, ...frames].map(redact).join('\n    ')
  const now = performance.now()
  for (const [earlier, at] of recent) if (now - at > QUIET_MS) recent.delete(earlier)
  if (recent.has(entry)) return
  recent.set(entry, now)
  try {
    appendToLog(dataFolder, `${new Date().toISOString()} ${level} ${entry}\n`)
    isFailing = false
  } catch (error) {
    if (!isFailing) console.error(`The log can't be written: ${messageOf(error)}`)
    isFailing = true
  }
}

/** Taken from after the message, whose own lines could pass for frames. */
function framesOf(error: unknown): string[] {
  if (!(error instanceof Error) || !error.stack?.includes(error.message)) return []
  const below = error.stack.slice(error.stack.indexOf(error.message) + error.message.length)
  return below.match(/(?<=^ {4})at .*/gm)?.slice(0, MOST_FRAMES) ?? []
}

export const logInfo = (text: string): void => write('info', text)

export const logProblem = (text: string): void => write('error', text)

export const logError = (what: string, error: unknown): void =>
  write('error', `${what}: ${messageOf(error)}`, framesOf(error))

export const describeExit = (code: number | null, signal: string | null): string =>
  signal ? `was ended by ${signal}` : `exited with code ${code}`
