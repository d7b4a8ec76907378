import { resolve } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import type { CommandFacts, Part, Place } from '../facts.ts'
import type { Places } from '../places.ts'
import { realPath, under } from '../real-path.ts'
import { dangerOf } from './danger.ts'
import { expandWords } from './expand.ts'
import { parseLine, type Step } from './parse.ts'
import { prefixOf } from './prefix.ts'
import { outsideWarning, reachWarning } from './reach.ts'
import { pathsRead } from './reads.ts'
import { BARE_REPOSITORY, repositoryOf } from './repository.ts'

/** Each `cd` that may fail doubles the folders that the rest of a line may run in. */
const MOST_FOLDERS = 8
const MOST_WORDS = 2000

export async function examineCommand(
  command: string,
  cwd: string,
  places: Places,
): Promise<CommandFacts> {
  const start = await places.toRead(cwd)
  const facts = (parts: Part[] | null, warning: string | null): CommandFacts => ({
    type: 'command',
    line: command,
    elsewhere: start.inside ? null : start.path,
    parts,
    warning,
  })
  try {
    const parsed = parseLine(command)
    if (!parsed)
      return facts(null, "Belay can't parse this command, so it can't tell what it does.")
    if (parsed.commands.flat().length > MOST_WORDS)
      return facts(null, 'This command is too long for Belay to check.')
    const examined = parsed.steps && (await examineSteps(parsed.steps, cwd, places))
    const parts = examined?.map(({ part }) => part) ?? null
    const warnings = examined?.map(({ warning }) => warning) ?? parsed.commands.map(dangerOf)
    if (parsed.substitutes)
      warnings.push('Part of this command is another command, which runs first.')
    if (!start.inside) warnings.push(`This runs in ${start.path}, outside the project.`)
    return facts(parts, warnings.find((warning) => warning !== null) ?? null)
  } catch (error) {
    return facts(null, `Belay couldn't check this command: ${messageOf(error)}.`)
  }
}

interface Examined {
  part: Part
  warning: string | null
}

/** Judges each step in every folder it may run in. Null where those can't be told. */
async function examineSteps(
  steps: Step[],
  cwd: string,
  places: Places,
): Promise<Examined[] | null> {
  const examined: Examined[] = []
  const visited = new Set([cwd])
  let current = [cwd]
  for (const [index, step] of steps.entries()) {
    // Only `&&` promises that a `cd` before it worked.
    if (step.after === ';' || step.after === '||') current = [...visited]
    if (step.words[0]?.value === 'cd') {
      const piped = step.after === '|' || steps[index + 1]?.after === '|'
      const targets = piped ? null : await cdTargets(step, current)
      if (!targets) return null
      for (const target of targets) visited.add(target)
      if (visited.size > MOST_FOLDERS) return null
      current = step.after === '||' ? [...visited] : targets
      examined.push(await examineCd(step, targets, places))
    } else {
      const found = await examineStep(step, current, places)
      if (!found) return null
      examined.push(found)
    }
  }
  return examined
}

async function cdTargets({ words }: Step, folders: string[]): Promise<string[] | null> {
  if (words.length !== 2 || words[1]?.glob) return null
  const targets: string[] = []
  for (const folder of folders) {
    const [, target] = (await expandWords(words, folder)) ?? []
    if (!target || /^[-+]/.test(target)) return null
    // Shells differ in where `..` leads after a link.
    const tidied = resolve(folder, target)
    if ((await realPath(tidied)) !== (await realPath(under(folder, target)))) return null
    targets.push(tidied)
  }
  return targets
}

async function examineCd(step: Step, targets: string[], places: Places): Promise<Examined> {
  const reads = await Promise.all(targets.map((target) => places.toRead(target)))
  const warning = outsideWarning(reads)
  const words = step.words.map(({ value }) => value)
  return { part: { text: step.text, words, reads, prefix: warning ? null : ['cd'] }, warning }
}

async function examineStep(
  step: Step,
  folders: string[],
  places: Places,
): Promise<Examined | null> {
  const words = step.words.map(({ value }) => value)
  let reads: Place[] | null = []
  let warning: string | null = null
  for (const folder of folders) {
    const expanded = await expandWords(step.words, folder)
    if (!expanded) return null
    const repository = words[0] === 'git' ? await repositoryOf(folder) : folder
    const paths = repository === null ? null : pathsRead(expanded)
    if (paths && repository !== null) {
      // In Git, `HEAD:a` and `:/a` start at the repository's top, which may lie above the project.
      const named = ['.', ...paths].map((path) => under(folder, path))
      if (paths.some((path) => path.includes(':'))) named.push(repository)
      const found = await Promise.all(named.map((path) => places.toRead(path)))
      reads &&= [...reads, ...found]
      warning ??= outsideWarning(found)
    } else {
      reads = null
      warning ??= dangerOf(expanded) ?? (await reachWarning(expanded, folder, places))
      if (repository === null) warning ??= BARE_REPOSITORY
    }
  }
  // A form that is safe only as a proven read, such as `sed -n 1p`, earns its program no prefix.
  const prefix = warning || dangerOf(words) ? null : prefixOf(words)
  return { part: { text: step.text, words, reads, prefix }, warning }
}
