import { join } from 'node:path'
import { z } from 'zod'
import type { Grant } from '../../../shared/approvals.ts'
import { parseLine } from '../../approvals/shell/parse.ts'
import { filesEndingIn, readSettingsFile } from '../settings-files.ts'
import type { StartOptions } from '../types.ts'
import { codexHome, projectFolders } from './places.ts'

/** The person's command rules, as far as they can be read without running them. Codex enforces the rest. */
export interface Rules {
  grants: Grant[]
  asksAbout(line: string): boolean
}

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`
/** Text in three quotes or a comment, which is dropped; or a string, closed or not, which is kept. */
const COMMENT =
  /("""|''')(?:[^\\]|\\[^])*?(?:\1|\\?$)|#.*|("(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)/g
const MOST_PREFIXES = 1000
/** Rules are Starlark. Only a call at the top level with plain values is certain to mean what it says. */
const RULE = new RegExp(String.raw`^prefix_rule\(((?:${STRING}|[\w\s=,[\]])*)\)`, 'gm')
const TOKEN = new RegExp(String.raw`${STRING}|\b(\w+)\s*=|,(?=\s*(?:\]|$))`, 'g')

const rule = z.object({
  pattern: z.array(z.union([z.string(), z.array(z.string())])).min(1),
  decision: z.string().default('allow'),
})

function ruleOf(args: string): z.infer<typeof rule> | undefined {
  const json = args.replace(TOKEN, (token, name?: string) =>
    name ? `"${name}":` : token === ',' ? '' : token,
  )
  try {
    return rule.parse(JSON.parse(`{${json}}`))
  } catch {
    // It uses a variable, so it grants nothing here.
    return undefined
  }
}

/** For each word of a command, what it may be. */
type Pattern = string[][]

/** None for a pattern that stands for too many, so that its commands ask. */
function prefixesOf(pattern: Pattern): string[][] {
  const count = pattern.reduce((total, choices) => total * (choices.length || Infinity), 1)
  if (Math.max(count, pattern.length) > MOST_PREFIXES) return []
  return pattern.reduce<string[][]>(
    (starts, choices) => starts.flatMap((start) => choices.map((word) => [...start, word])),
    [[]],
  )
}

export function parseRules(source: string): Rules {
  const code = source.replace(COMMENT, (_all, long?: string, kept?: string) =>
    long ? '""' : (kept ?? ''),
  )
  const rules = [...code.matchAll(RULE)].map(([, args = '']) => ruleOf(args))
  const decided = (decision: string): Pattern[] =>
    rules.flatMap((each) =>
      each?.decision === decision ? [each.pattern.map((part) => [part].flat())] : [],
    )
  const asked = decided('prompt')
  const isAsked = (words: string[]): boolean =>
    asked.some((pattern) =>
      pattern.every((choices, at) => choices.some((one) => one === words[at])),
    )
  return {
    grants: decided('allow')
      .flatMap(prefixesOf)
      .map((words) => ({ type: 'command-prefix', words })),
    // A line that doesn't parse may hold any command.
    asksAbout: (line) => asked.length > 0 && (parseLine(line)?.commands.some(isAsked) ?? true),
  }
}

export async function readRules({ folder, env, trusted }: StartOptions): Promise<Rules> {
  const projects = trusted ? projectFolders(folder).map((above) => join(above, '.codex')) : []
  const folders = [codexHome(env), ...projects].map((settings) => join(settings, 'rules'))
  const files = await Promise.all(folders.map((rules) => filesEndingIn('.rules', rules)))
  const read = (file: string): Promise<string> =>
    readSettingsFile(file).catch((cause: Error) => {
      throw new Error(`The rules in ${file} can't be read: ${cause.message}`, { cause })
    })
  return parseRules((await Promise.all(files.flat().map(read))).join('\n'))
}
