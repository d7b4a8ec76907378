import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { realpath, stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import getArguments from 'launch-editor/get-args.js'
import splitCommand from 'launch-editor/guess.js'
import { findProgram, type Program } from '../agents/process/find-program.ts'
import type { Environment } from '../agents/types.ts'
import { isInside } from '../projects/paths.ts'

const WINDOWED_EDITORS = [
  'code',
  'cursor',
  'zed',
  'codium',
  'subl',
  'idea',
  'webstorm',
  'kate',
  'gedit',
]
const NEEDS_TERMINAL = /^(vi|vim|nvim|nano|pico|micro|hx|helix|ed|kak)$/

/** The real path of a file in the project, or null if it is anything else. */
export async function projectFile(folder: string, path: string): Promise<string | null> {
  // Judged by spelling first: on Windows even looking at a network path sends credentials.
  if (!isInside(folder, resolve(folder, path))) return null
  try {
    const file = await realpath(resolve(folder, path))
    return isInside(folder, file) && (await stat(file)).isFile() ? file : null
  } catch {
    return null
  }
}

async function findEditor(setting: string, env: Environment): Promise<Program & { name: string }> {
  const commands = setting.trim() ? [setting] : [env.VISUAL, env.EDITOR, ...WINDOWED_EDITORS]
  for (const command of commands) {
    const [name, ...flags] = command ? splitCommand(command).map(String) : []
    if (!name || (!setting.trim() && NEEDS_TERMINAL.test(basename(name)))) continue
    const override = name === basename(name) ? undefined : name
    const program = await findProgram({ name: basename(name), env, override })
    if (program) return { name, command: program.command, args: [...program.args, ...flags] }
  }
  throw new Error(
    setting.trim()
      ? `The editor "${setting}" was not found. Check its command in Settings.`
      : 'No editor was found. Set its command in Settings.',
  )
}

export async function openInEditor(
  file: string,
  line: number | undefined,
  setting: string,
  env: Environment,
): Promise<void> {
  const { name, command, args } = await findEditor(setting, env)
  const place = line ? getArguments(name, file, String(line)).map(String) : [file]
  const editor = spawn(command, [...args, ...place], { env, detached: true, stdio: 'ignore' })
  editor.unref()
  await once(editor, 'spawn')
}
