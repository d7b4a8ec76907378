import type { Grant } from '../../shared/approvals.ts'
import { isInside } from '../projects/paths.ts'
import type { Address, Facts, Part, Place } from './facts.ts'
import type { Rules } from './types.ts'

/** Something in a call that the mode doesn't allow by itself. */
export interface Need {
  coveredBy(granted: Grant): boolean
  /** Null where it can't be granted on its own. */
  offer: Grant | null
}

const UNGRANTABLE: Need = { coveredBy: () => false, offer: null }

export function needsOf(facts: Facts, rules: Rules): Need[] {
  const asksAlways = rules.mode === 'ask'
  switch (facts.type) {
    case 'internal':
      return []
    case 'read':
      return facts.places.flatMap((place) => toRead(place, rules))
    case 'edit':
      return facts.places.flatMap((place) => toEdit(place, rules))
    case 'web':
      if (!asksAlways && !facts.address?.local) return []
      return [facts.address ? toFetch(facts.tool, facts.address) : toUse(facts.tool)]
    case 'delegate':
      return asksAlways ? [toUse(facts.tool)] : []
    case 'other':
      return [toUse(facts.tool)]
    case 'command':
      return facts.parts?.flatMap((part) => toRun(part, rules)) ?? [UNGRANTABLE]
    case 'confirm':
    case 'doubt':
      return [UNGRANTABLE]
  }
}

function toRead({ path, inside }: Place, { mode }: Rules): Need[] {
  if (inside && mode !== 'ask') return []
  const coveredBy = (granted: Grant): boolean =>
    granted.type === 'path'
      ? granted.access === 'read' && isInside(granted.path, path)
      : granted.type === 'reads' && inside
  return [{ coveredBy, offer: inside ? { type: 'reads' } : { type: 'path', access: 'read', path } }]
}

function toEdit({ path, inside, guarded }: Place, { mode }: Rules): Need[] {
  const ordinary = inside && !guarded
  if (ordinary && mode === 'accept-edits') return []
  const coveredBy = (granted: Grant): boolean => {
    if (granted.type !== 'path') return granted.type === 'edits' && ordinary
    // A guarded file is covered only by a grant that names it.
    return (
      granted.access === 'edit' && (guarded ? granted.path === path : isInside(granted.path, path))
    )
  }
  const offer: Grant = ordinary ? { type: 'edits' } : { type: 'path', access: 'edit', path }
  return [{ coveredBy, offer }]
}

function toUse(tool: string): Need {
  const coveredBy = (granted: Grant): boolean =>
    granted.type === 'tool-prefix'
      ? tool.startsWith(granted.prefix)
      : granted.type === 'tool' && granted.tool === tool
  return { coveredBy, offer: { type: 'tool', tool } }
}

function toFetch(tool: string, { host, hostname, local }: Address): Need {
  const coveredBy = (granted: Grant): boolean =>
    granted.type === 'web-host'
      ? granted.host === host || granted.host === hostname
      : !local && toUse(tool).coveredBy(granted)
  return { coveredBy, offer: { type: 'web-host', host } }
}

function toRun(part: Part, rules: Rules): Need[] {
  const coveredBy = (granted: Grant): boolean => {
    if (!part.prefix) return false
    if (granted.type === 'command-exact') return !granted.cwd && granted.command === part.text
    return granted.type === 'command-prefix' && granted.words.every((w, i) => w === part.words[i])
  }
  if (!part.reads || !rules.shellReads) {
    return [{ coveredBy, offer: part.prefix && { type: 'command-prefix', words: part.prefix } }]
  }
  return part.reads
    .flatMap((place) => toRead(place, rules))
    .map((read) => ({ ...read, coveredBy: (each) => read.coveredBy(each) || coveredBy(each) }))
}
