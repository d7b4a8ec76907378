import type { Grant } from '../../shared/approvals.ts'
import { isInside } from '../projects/paths.ts'
import type { Address, CommandFacts, Facts, Part, Place } from './facts.ts'
import type { Rules, Verdict } from './types.ts'

/** Something in a call that the mode doesn't allow by itself. */
interface Need {
  coveredBy(granted: Grant): boolean
  /** Null where it can't be granted on its own. */
  offer: Grant | null
}

const WHILE_PLANNING =
  'Plan mode is on, so nothing may be changed until the person approves a plan.'
const ONLY_READS =
  'This command may write. Use the read and search tools, or plain commands such as ls, cat, ' +
  'grep, git status, git diff and git log, with no redirects, variables or substitutions.'

/** The whole policy. Pure: everything it needs from the disk is in `facts`. */
export function decide(facts: Facts, rules: Rules): Verdict {
  const mayWrite = couldWrite(facts)
  // An unknown tool may well be a read that the plan needs, so the person decides.
  const unknownInPlan = rules.planning && facts.type === 'other'
  if (rules.planning && mayWrite && !unknownInPlan) {
    const reason = facts.type === 'command' ? `${WHILE_PLANNING} ${ONLY_READS}` : WHILE_PLANNING
    return { decision: 'refuse', reason, mayWrite }
  }

  const asksInFull = unknownInPlan || facts.type === 'confirm'
  const needs = rules.mode === 'full' && !asksInFull ? [] : needsOf(facts, rules)
  if (needs.length === 0) return { decision: 'allow', because: 'mode', grants: [], mayWrite }

  const grants = grantsInForce(rules)
  const unmet = needs.filter((need) => !grants.some((granted) => need.coveredBy(granted)))
  const forLine = facts.type === 'command' && grants.find((each) => coversLine(each, facts))
  if (unmet.length === 0 || forLine) {
    const used = forLine
      ? [forLine]
      : needs.flatMap((need) => grants.find((granted) => need.coveredBy(granted)) ?? [])
    return { decision: 'allow', because: 'grant', grants: [...new Set(used)], mayWrite }
  }

  const offer = rules.planning ? [] : offerFor(unmet, facts)
  return { decision: 'ask', offer, warning: warningFor(facts), mayWrite }
}

function couldWrite(facts: Facts): boolean {
  if (facts.type === 'command') return facts.parts?.some((part) => !part.reads) ?? true
  if (facts.type === 'doubt') return facts.mayWrite
  return facts.type === 'edit' || facts.type === 'other'
}

function grantsInForce({ mode, planning, grants, agentGrants }: Rules): Grant[] {
  if (planning) return []
  return mode === 'ask' ? grants : [...grants, ...agentGrants]
}

const UNGRANTABLE: Need = { coveredBy: () => false, offer: null }

function needsOf(facts: Facts, rules: Rules): Need[] {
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

function coversLine(granted: Grant, { line, elsewhere }: CommandFacts): boolean {
  if (granted.type !== 'command-exact') return false
  return granted.command === line && (granted.cwd ?? null) === elsewhere
}

/** More than a card can show; a glob can name thousands of files. */
const MOST_OFFERED_FOR_A_LINE = 5

function offerFor(unmet: Need[], facts: Facts): Grant[] {
  const distinct = new Map(unmet.map(({ offer }) => [JSON.stringify(offer), offer]))
  const offers = [...distinct.values()].filter((offer) => offer !== null)
  const complete = offers.length === distinct.size
  if (facts.type !== 'command') return complete ? offers : []
  if (complete && offers.length <= MOST_OFFERED_FOR_A_LINE) return offers
  const cwd = facts.elsewhere === null ? {} : { cwd: facts.elsewhere }
  return [{ type: 'command-exact', command: facts.line, ...cwd }]
}

function warningFor(facts: Facts): string | null {
  switch (facts.type) {
    case 'command':
    case 'confirm':
      return facts.warning
    case 'doubt':
      return facts.problem
    case 'web':
      return facts.address?.local ? 'This address is on your machine or a private network.' : null
    case 'read':
    case 'edit':
      return facts.places.map(placeWarning).find((warning) => warning !== null) ?? null
    default:
      return null
  }
}

function placeWarning({ path, inside, guarded }: Place): string | null {
  if (guarded === 'git') return "This changes Git's own files, which checkpoints don't cover."
  if (guarded === 'instructions')
    return 'This changes the instructions or settings that agents follow.'
  return inside ? null : `${path} is outside the project.`
}
