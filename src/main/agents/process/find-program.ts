import { access, constants, open, readFile, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import { readCmdShim } from './cmd-shim.ts'

export interface Program {
  command: string
  /** Go before the caller's own arguments. */
  args: string[]
}

export interface ProgramQuery {
  name: string
  env: Record<string, string | undefined>
  /** A path that the person set by hand. */
  override?: string | null
  /** Where installers put it, tried after PATH. */
  extraFolders?: string[]
  /** Whose rules to follow; this machine's, if left out. */
  platform?: NodeJS.Platform
}

interface Search {
  folders: string[]
  windows: boolean
}

/** Finds a program, in a form that runs without a shell. Null if it is not installed. */
export async function findProgram(query: ProgramQuery): Promise<Program | null> {
  const { name, env, extraFolders = [], platform = process.platform } = query
  const windows = platform === 'win32'
  const home = (windows ? env.USERPROFILE : env.HOME) ?? homedir()
  const expand = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => home)
  const onPath = (env.PATH ?? env.Path ?? '').split(windows ? ';' : ':')
  // A relative entry would find a program that a project has planted.
  const folders = onPath.map((folder) => expand(unquote(folder))).filter(isAbsolute)
  const search = { folders, windows }

  const override = unquote(query.override?.trim() ?? '')
  if (override) return runnable(await checkOverride(name, expand(override), windows), search)
  const found = await locate(name, { folders: [...folders, ...extraFolders.map(expand)], windows })
  return found === null ? null : runnable(found, search)
}

const unquote = (path: string): string => path.replace(/^"(.*)"$/, '$1')

async function checkOverride(name: string, path: string, windows: boolean): Promise<string> {
  const fail = (cause: string): Error => new Error(`The path set for ${name}, ${path}, ${cause}.`)
  if (!isAbsolute(path)) throw fail('is not a full path')
  for (const file of spellings(path, windows)) if (await canRun(file, windows)) return file
  const found = await stat(path).catch(() => null)
  if (!found) throw fail("doesn't exist or can't be reached")
  throw fail(found.isDirectory() ? 'is a folder' : 'is not a program that you can run')
}

async function locate(name: string, { folders, windows }: Search): Promise<string | null> {
  for (const folder of folders) {
    for (const file of spellings(join(folder, name), windows)) {
      if (await canRun(file, windows)) return file
    }
  }
  return null
}

/** npm also writes a shell script with no extension, which Windows can't run. */
function spellings(path: string, windows: boolean): string[] {
  return !windows || /\.(exe|com|cmd|bat)$/i.test(path) ? [path] : [`${path}.exe`, `${path}.cmd`]
}

async function canRun(path: string, windows: boolean): Promise<boolean> {
  try {
    await access(path, windows ? constants.F_OK : constants.X_OK)
    return (await stat(path)).isFile()
  } catch {
    return false
  }
}

async function runnable(path: string, search: Search): Promise<Program> {
  if (search.windows && /\.(cmd|bat)$/i.test(path)) return behindShim(path, search)
  // A script found off PATH, such as under nvm, has its `node` beside it and maybe nowhere else.
  const node = join(dirname(path), 'node')
  const lacksNode = !search.windows && (await locate('node', search)) === null
  if (lacksNode && (await canRun(node, false)) && (await isNodeScript(path))) {
    return { command: node, args: [path] }
  }
  return { command: path, args: [] }
}

async function isNodeScript(path: string): Promise<boolean> {
  const file = await open(path)
  try {
    const { buffer } = await file.read(Buffer.alloc(64), 0, 64, 0)
    return /^#! ?\/usr\/bin\/env node\s/.test(buffer.toString('latin1'))
  } finally {
    await file.close()
  }
}

async function behindShim(path: string, search: Search): Promise<Program> {
  const shim = readCmdShim(path, await readFile(path, 'utf8'))
  const fail = (cause: string): Error =>
    new Error(`${path} ${cause}. Set the path of the program itself.`)
  if (!shim || !isAbsolute(shim.target)) throw fail('is a batch file that only a shell can run')
  if (!(await canRun(shim.target, true))) throw fail(`points to ${shim.target}, which is missing`)
  const { interpreter, flags, target } = shim
  const folders = [dirname(path), ...search.folders]
  const command =
    interpreter === null || isAbsolute(interpreter)
      ? (interpreter ?? target)
      : await locate(interpreter.replace(/(\.exe)?$/i, '.exe'), { folders, windows: true })
  if (command === null) throw fail(`needs ${interpreter}, which is not on PATH`)
  if (/(\.cmd|\.bat|[\\/](cmd|powershell|pwsh)\.exe)$/i.test(command)) {
    throw fail('is a batch file that only a shell can run')
  }
  return { command, args: interpreter === null ? [] : [...flags, target] }
}
