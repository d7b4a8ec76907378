import type { Grant } from '../../shared/approvals.ts'
import type { CommandFacts, Facts } from './facts.ts'
import { needsOf, type Need } from './needs.ts'
import type { Rules, Verdict } from './types.ts'
import { warningFor } from './warnings.ts'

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
