import { once } from 'node:events'
import { messageOf } from '../../../../shared/errors.ts'
import { questionsOf } from '../../tools/describe.ts'
import { field, text } from '../../tools/fields.ts'
import { STOPPED } from '../../tools/outcome.ts'
import { inputOf, type OpenCall } from '../calls.ts'
import { editedPlan, substanceOf, type Conversation } from '../conversation.ts'
import type { Extensions } from '../preset.ts'

/** The longest that Grok waits for a hook. After that it runs the call. */
export const HOOK_LIMIT_SECONDS = 600
const PATIENCE_MS = (HOOK_LIMIT_SECONDS - 60) * 1000

const deny = (reason: string): object => ({ decision: 'deny', systemMessage: reason })

/** The call that a hook is about. One that was parked and is now made again keeps its row. */
async function hookedCall({ calls }: Conversation, hook: unknown): Promise<OpenCall> {
  const agentId = text(hook, 'toolUseId')
  const open = calls.get(agentId) ?? calls.add(agentId, calls.parentIn(text(hook, 'sessionId')))
  open.place = { ...open.place, cwd: text(hook, 'cwd') || open.place.cwd }
  const transcriptPath = text(hook, 'transcriptPath')
  calls.merge(open, { firstTitle: text(hook, 'toolName'), transcriptPath })
  if (field(hook, 'toolInputTruncated') === true) await inputOf(open)
  else calls.merge(open, { rawInput: field(hook, 'toolInput') })

  const call = calls.describe(open)
  const isSame = ({ parked, call: earlier }: OpenCall): boolean =>
    Boolean(parked && earlier && substanceOf(earlier) === substanceOf(call)) &&
    (call.intent.type !== 'other' || JSON.stringify(earlier?.input) === JSON.stringify(call.input))
  const parked = calls.open.find(isSame)
  if (!parked) return open
  calls.end(open, STOPPED)
  calls.link(agentId, parked)
  parked.parked = false
  return parked
}

/** Keeps the card up past Grok's limit: the prompt ends, and another follows the person's answer. */
function park(conversation: Conversation, open: OpenCall, agentId: string): object {
  const { tool, object } = conversation.calls.show(open)
  const about = `About your call of ${tool} (${object}):`
  open.parked = true
  conversation.calls.forget(agentId)
  conversation.tell(
    conversation.authorize(open).then((decision) => {
      if (decision.allowed)
        return `${about} The user has now allowed it. Make exactly the same call again.`
      conversation.refuse(open, decision.reason)
      return `${about} ${decision.reason}`
    }),
  )
  conversation.line.cut()
  return deny('The user has not answered yet, so this did not run.')
}

async function beforeTool(conversation: Conversation, hook: unknown): Promise<object> {
  const patience = AbortSignal.timeout(PATIENCE_MS)
  const open = await hookedCall(conversation, hook)
  if (conversation.holdsBack(open)) return deny('Wait: the user has more to say first.')
  const late = once(patience, 'abort').then(() => null)
  const decision = await Promise.race([conversation.authorize(open), late])
  if (!decision && !open.parent) return park(conversation, open, text(hook, 'toolUseId'))
  if (decision?.allowed) {
    if (open.call?.tool === 'enter_plan_mode' && !open.parent) conversation.beginPlanning()
    // Word of the subagent can come after the end of the call that started it.
    if (open.call?.tool === 'spawn_subagent') {
      open.stopWork ??= () => Promise.reject(new Error('The subagent has not started yet.'))
    }
    return {}
  }
  const reason = decision?.reason ?? 'The user did not answer in time, so this did not run.'
  conversation.refuse(open, reason)
  return deny(reason)
}

function followSubagents({ calls, line }: Conversation, params: unknown): void {
  const update = field(params, 'update')
  const child = text(update, 'child_session_id')
  if (text(update, 'sessionUpdate') === 'subagent_spawned') {
    const taken = new Set(calls.subagents.values())
    const free = calls.open.filter((open) => open.allowed && !taken.has(open))
    const fitting = free.filter(({ call }) => call?.tool === 'spawn_subagent')
    const description = text(update, 'description')
    const open =
      fitting.find(({ call }) => text(call?.input, 'description') === description) ?? fitting[0]
    if (!open) return
    calls.subagents.set(child, open)
    open.stopWork = async () => {
      await line.request('_x.ai/subagent/cancel', { subagentId: text(update, 'subagent_id') })
    }
  } else if (text(update, 'sessionUpdate') === 'subagent_finished') {
    const open = calls.subagents.get(child)
    if (!open) return
    open.stopWork = undefined
    const status = text(update, 'status')
    const result = text(update, 'output') || text(update, 'error')
    calls.end(
      open,
      status === 'cancelled'
        ? STOPPED
        : { status: status === 'completed' ? 'done' : 'error', result },
    )
  }
}

export function grokExtensions(conversation: Conversation): Extensions {
  return {
    // Grok takes an error for a yes.
    '_x.ai/hooks/run': (hook) =>
      beforeTool(conversation, hook).catch((error: unknown) =>
        deny(`This did not run, because of an error: ${messageOf(error)}`),
      ),
    '_x.ai/session_notification': (params) => followSubagents(conversation, params),

    async '_x.ai/ask_user_question'(params) {
      const questions = questionsOf(params)
      const row = conversation.row(text(params, 'toolCallId'), 'ask_user_question', params)
      const decision = await conversation.ask(row, questions)
      if (!decision.allowed) {
        conversation.tell(decision.reason)
        return { outcome: 'cancelled' }
      }
      const answers = questions.map(
        (question, index) => [question.text, decision.answers[index] ?? []] as const,
      )
      return { outcome: 'accepted', answers: Object.fromEntries(answers) }
    },

    async '_x.ai/exit_plan_mode'(params) {
      const plan = text(params, 'planContent')
      const row = conversation.row(text(params, 'toolCallId'), 'exit_plan_mode', { plan })
      const decision = await conversation.reviewPlan(row, plan)
      if (!decision.allowed) return { outcome: 'cancelled', feedback: decision.reason }
      if (decision.plan !== plan) conversation.tell(editedPlan(decision.plan))
      return { outcome: 'approved' }
    },
  }
}
