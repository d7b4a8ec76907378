import { readFile } from 'node:fs/promises'
import { join, relative, resolve, sep } from 'node:path'
import { z } from 'zod'
import { homeOf } from '../../projects/home.ts'
import type { Grant } from '../../../shared/approvals.ts'
import { isInside } from '../../projects/paths.ts'
import type { StartOptions } from '../types.ts'
import { grantsFromRules } from './rules.ts'

const settingsFile = z.object({
  permissions: z.object({ allow: z.array(z.string()).optional() }).optional(),
  plansDirectory: z.string().optional(),
})

async function readSettings(path: string): Promise<z.infer<typeof settingsFile>> {
  try {
    return settingsFile.parse(JSON.parse(await readFile(path, 'utf8')))
  } catch {
    // A missing or broken file grants nothing. Claude Code itself reports a broken one.
    return {}
  }
}

/** Like Claude Code, this ignores a folder outside the project, or one that instructions load from. */
function planFolderIn(folder: string, setting: string | undefined): string | undefined {
  if (!setting) return undefined
  const path = resolve(folder, setting)
  const way = relative(folder, path).replaceAll(sep, '/')
  const loaded = /(^|\/)\.claude\/(agents|commands|rules|skills|output-styles)(\/|$)/i.test(way)
  return isInside(folder, path) && !loaded ? path : undefined
}

export interface OwnSettings {
  grants: Grant[]
  /** Where Claude Code writes its plans. */
  planFolder: string
}

/** What Belay needs from the person's Claude Code settings. The SDK's reader ignores `env`. */
export async function readOwnSettings({
  env,
  folder,
  trusted,
}: StartOptions): Promise<OwnSettings> {
  const home = homeOf(env)
  const config = env.CLAUDE_CONFIG_DIR ?? join(home, '.claude')
  const inFolder = ['settings.json', 'settings.local.json'].map((name) =>
    join(folder, '.claude', name),
  )
  const files = await Promise.all(
    [join(config, 'settings.json'), ...(trusted ? inFolder : [])].map(readSettings),
  )
  // A rule's leading slash means the place that its settings file speaks for.
  const grants = files.flatMap((file, index) => {
    const settingsRoot = index === 0 ? config : folder
    return grantsFromRules(file.permissions?.allow ?? [], { folder, home, settingsRoot })
  })
  const plans = files.findLast((file) => file.plansDirectory)?.plansDirectory
  return {
    grants,
    planFolder: planFolderIn(folder, plans) ?? join(config, 'plans'),
  }
}
