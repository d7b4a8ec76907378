import { randomUUID } from 'node:crypto'
import type { Grant } from '../../shared/approvals.ts'
import { messageOf } from '../../shared/errors.ts'
import { firstLine } from '../../shared/format.ts'
import type { ActionItem } from '../../shared/items.ts'
import type { Answer, Preview, Question } from '../../shared/requests.ts'
import { planTitle } from '../agents/tools/describe.ts'
import type { Decision, ToolCall } from '../agents/types.ts'
import { judge } from '../approvals/judge.ts'
import type { Verdict } from '../approvals/types.ts'
import { readForDiff } from '../review/differ.ts'
import { abortable } from './abortable.ts'
import { beginEffect } from './action-effect.ts'
import { approvalWording, refusal } from './action-wording.ts'
import { formatInput, type OpenAction, type OpenActions } from './open-actions.ts'
import type { ThreadModel } from './thread-model.ts'
import { WaitingRequests, type RequestDraft } from './waiting-requests.ts'

type Refused = Extract<Decision, { allowed: false }>

const STOPPED: Refused = { allowed: false, reason: 'The user stopped this before it ran.' }
const MODE_CHANGED = 'The approval mode changed before this ran. Try it again.'

/** Decides whether each of a thread's actions may run, asking the person where the mode says to. */
export class Gate {
  readonly requests: WaitingRequests
  readonly #thread: ThreadModel
  readonly #actions: OpenActions
  readonly #agentGrants: () => Grant[]
  /** The calls whose approval cards are up, by their rows. */
  readonly #asking = new Map<string, ToolCall>()

  constructor(thread: ThreadModel, actions: OpenActions, agentGrants: () => Grant[]) {
    this.requests = new WaitingRequests(thread)
    this.#thread = thread
    this.#actions = actions
    this.#agentGrants = agentGrants
  }

  async authorize(call: ToolCall, agentSignal: AbortSignal): Promise<Decision> {
    const action = this.#actions.get(call.id)
    if (!action) return STOPPED
    action.call = call
    const signal = AbortSignal.any([agentSignal, action.life.signal])
    const { choices } = this.#thread.memory
    try {
      const [verdict, preview] = await Promise.all([this.#judge(call), this.#preview(call)])
      signal.throwIfAborted()
      const body =
        preview.type === 'diff' ? { type: 'edit' as const, diff: preview.diff } : call.body
      this.#actions.describe(action, { body, call: formatInput(call) })
      this.#actions.update(action, { object: call.object })
      if (verdict.decision === 'refuse') return this.#refuse(action, verdict.reason)

      let allowedBy: ActionItem['allowedBy'] = 'person'
      if (verdict.decision === 'allow') allowedBy = verdict.because
      else {
        const answer = await this.#approval(action, call, verdict, preview, signal)
        if (answer?.type !== 'allow') return this.#declined(action, 'approval', answer)
      }
      signal.throwIfAborted()
      this.#actions.update(action, { status: 'running', allowedBy, startedAt: Date.now() })
      if (verdict.mayWrite) {
        await abortable(this.#thread.services.holds.whenFree(this.#thread.folder), signal)
        await beginEffect(this.#thread, this.#actions, action, call, signal)
      }
      // A card, a restore or a checkpoint can take long enough for the mode to change.
      const now = this.#thread.memory.choices === choices ? verdict : await this.#judge(call)
      signal.throwIfAborted()
      if (now.decision === 'refuse') return this.#refuse(action, now.reason)
      if (now.decision === 'ask' && allowedBy !== 'person')
        return this.#refuse(action, MODE_CHANGED)
      return { allowed: true }
    } catch (error) {
      if (signal.aborted) return this.#declined(action, 'approval', null)
      this.#thread.services.events.report('An action was refused because of an error', error)
      return this.#refuse(action, `This did not run, because of an error: ${messageOf(error)}`)
    }
  }

  async ask(
    callId: string,
    questions: Question[],
    signal: AbortSignal,
  ): Promise<Decision<{ answers: string[][] }>> {
    const action = this.#actions.get(callId)
    if (!action) return STOPPED
    const title = firstLine(questions[0]?.text ?? 'A question', 120)
    const draft = { type: 'question', actionId: action.itemId, title, questions } as const
    const answer = await this.#wait(action, draft, signal)
    if (answer?.type !== 'answers') return this.#declined(action, 'question', answer)
    const { answers } = answer
    this.#actions.describe(action, { body: { type: 'question', questions, answers } })
    return { allowed: true, answers }
  }

  async reviewPlan(
    callId: string,
    plan: string,
    signal: AbortSignal,
  ): Promise<Decision<{ plan: string }>> {
    const action = this.#actions.get(callId)
    if (!action) return STOPPED
    const heading = planTitle(plan)
    this.#actions.describe(action, { body: { type: 'plan', plan } })
    this.#actions.update(action, { object: heading })
    const draft = {
      type: 'plan',
      actionId: action.itemId,
      title: `Plan: ${heading}`,
      plan,
    } as const
    const answer = await this.#wait(action, draft, signal)
    if (answer?.type !== 'approve-plan') return this.#declined(action, 'plan', answer)
    this.#actions.describe(action, { body: { type: 'plan', plan: answer.plan } })
    const asking = this.#thread.memory.choices.mode === 'ask' ? 'ask' : 'auto'
    this.#thread.choose({
      planning: false,
      mode: answer.edits === 'accept' ? 'accept-edits' : asking,
    })
    return { allowed: true, plan: answer.plan }
  }

  async #judge(call: ToolCall): Promise<Verdict> {
    const { memory, folder, services } = this.#thread
    const { mode, planning, extraFolders } = memory.choices
    const verdict = await judge(call.intent, {
      mode,
      planning,
      folders: [folder, ...extraFolders],
      grants: memory.grants.map(({ grant }) => grant),
      agentGrants: this.#agentGrants(),
      shellReads: services.store.settings.read().shellReads,
    })
    if (!call.askedFor || mode === 'full' || verdict.decision === 'refuse') return verdict
    const warning = `A rule in your ${this.#thread.agent.name} settings says to ask about this.`
    return { decision: 'ask', offer: [], warning, mayWrite: verdict.mayWrite }
  }

  async #preview(call: ToolCall): Promise<Preview> {
    const { intent, edit } = call
    if (intent.type === 'command') return intent
    const asCall: Preview = { type: 'call', tool: call.tool, input: formatInput(call) }
    // A tool that Belay doesn't know may do anything with its input, so all of that is shown.
    if (!edit || intent.type === 'other') return asCall
    // A file that can't be read has no diff, but the call itself still says all that would happen.
    const current = await readForDiff(edit.path).catch(() => undefined)
    if (current === undefined) return asCall
    const { differ } = this.#thread.services
    return { type: 'diff', diff: await differ.call('diffOfProposal', call.object, current, edit) }
  }

  async #approval(
    action: OpenAction,
    call: ToolCall,
    { offer, warning }: Extract<Verdict, { decision: 'ask' }>,
    preview: Preview,
    signal: AbortSignal,
  ): Promise<Answer | null> {
    const creates = preview.type === 'diff' && preview.diff.change === 'created'
    const wording = approvalWording(call, creates)
    const actionId = action.itemId
    this.#asking.set(actionId, call)
    const draft = { type: 'approval', actionId, preview, offer, warning, ...wording } as const
    const answer = await this.#wait(action, draft, signal)
    this.#asking.delete(actionId)
    if (answer?.type === 'allow' && answer.forSession) await this.#grant(offer)
    return answer
  }

  /** Adds grants, and allows the other waiting calls that they cover. */
  async #grant(offer: Grant[]): Promise<void> {
    const thread = this.#thread
    const held = new Set(thread.memory.grants.map(({ grant }) => JSON.stringify(grant)))
    const added = offer.filter((grant) => !held.has(JSON.stringify(grant)))
    const grants = [...thread.memory.grants, ...added.map((grant) => ({ id: randomUUID(), grant }))]
    thread.remember({ grants })
    for (const [actionId, call] of this.#asking) {
      const verdict = await this.#judge(call)
      const request = thread.live.requests.find((waiting) => waiting.actionId === actionId)
      if (request && verdict.decision === 'allow' && verdict.because === 'grant') {
        this.requests.answer(request.id, { type: 'allow', forSession: false })
      }
    }
  }

  #wait(action: OpenAction, draft: RequestDraft, signal: AbortSignal): Promise<Answer | null> {
    return this.requests.ask(draft, AbortSignal.any([signal, action.life.signal]))
  }

  #declined(action: OpenAction, type: RequestDraft['type'], answer: Answer | null): Refused {
    if (answer?.type === 'deny') return this.#refuse(action, refusal(type, answer.reason))
    action.verdict = 'stopped'
    return STOPPED
  }

  #refuse(action: OpenAction, reason: string): Refused {
    action.verdict = 'denied'
    return { allowed: false, reason }
  }
}
