// The launcher imports this on the person's own Node, which may be as old as 20.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { splitArguments } from './arguments.ts'
import { commandsUnder } from './catalogue.ts'

/** Chromium's and Node's own switches, as far as people have a use for them. */
const WINDOW_SWITCH =
  /^(no-sandbox|ozone-platform(-hint)?|remote-debugging-port|inspect(-brk)?|lang|(enable|disable|force)-.+)$/

/** What to start the window with, or null if these arguments are for the command line. */
export function windowArguments(args: string[], cwd: string): string[] | null {
  const { words, given } = splitArguments(args)
  if (words.length > 1 || commandsUnder(words[0]).length > 0) return null
  if (!given.every(({ name }) => WINDOW_SWITCH.test(name))) return null
  const folders = words.map((word) => resolve(cwd, word))
  if (!folders.every((folder) => existsSync(`${folder}/.`))) return null
  const switches = given.map(({ rawName, value }) => (value ? `${rawName}=${value}` : rawName))
  return [...switches, ...folders]
}
