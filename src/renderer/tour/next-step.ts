import type { TourProgress } from '../../shared/contract/tour.ts'
import type { Request } from '../../shared/requests.ts'
import { TOUR_STEPS, type TourStep } from '../../shared/tour.ts'

export interface Situation extends TourProgress {
  working: boolean
  request: Request | undefined
  /** The instruction change that waits in this project. */
  changeId: string | undefined
  inFullMode: boolean
}

export interface Next {
  step: TourStep | null
  text: string
  /** What the button beside it does. */
  action?:
    | { type: 'diff' | 'change' | 'restore'; id: string }
    | { type: 'carry-on' | 'open-folder' }
}

function forRequest(request: Request): Next {
  if (request.type === 'plan') {
    return {
      step: 'plan',
      text: 'Nothing changes until you agree. Read the plan below, then approve it.',
    }
  }
  if (request.type === 'question') {
    return {
      step: 'question',
      text: 'The agent waits for you. Pick either answer: the code will follow it.',
    }
  }
  if (request.preview.type === 'command') {
    return {
      step: 'command',
      text: 'A command asks first, since it could do anything. This one runs the sample’s tests: allow it.',
    }
  }
  if (request.title.endsWith('AGENTS.md') && request.preview.type === 'diff') {
    const text = 'AGENTS.md steers later agents, so it asks even where other edits don’t. Allow it.'
    return { step: null, text }
  }
  return {
    step: null,
    text: 'In this mode the agent asks first. The card shows exactly what it would do.',
  }
}

/** What to point the person at. Every step that is missing stays within reach. */
export function nextStep(situation: Situation): Next {
  const { done, working, request, editId, changeId, restoreId, inFullMode } = situation
  if (request) return forRequest(request)
  if (working)
    return { step: null, text: 'The agent is at work. Each thing it does gets a row below.' }
  const missing = TOUR_STEPS.filter((step) => !done.includes(step))
  const [step] = missing
  if (!step) {
    const text =
      'That’s Belay: you see, you decide, and you can go back. Now try it on your own code.'
    return { step: null, text, action: { type: 'open-folder' } }
  }
  if (step === 'diff' && editId) {
    const text = 'Every row opens. See exactly what the agent changed.'
    return { step, text, action: { type: 'diff', id: editId } }
  }
  if (step === 'instructions' && changeId) {
    const text = 'Belay flagged the change to AGENTS.md, because it outlives this thread.'
    return { step, text, action: { type: 'change', id: changeId } }
  }
  if (step === 'restore' && restoreId) {
    const text = 'A checkpoint was saved before your message. Put every file back as it was.'
    return { step, text, action: { type: 'restore', id: restoreId } }
  }
  const text =
    step === 'command' && inFullMode
      ? 'Full mode runs commands without asking. Carry on in Accept edits to be asked.'
      : 'The agent stopped before this step. It can pick up from here.'
  return { step, text, action: { type: 'carry-on' } }
}
