import { createKept } from '../ui/storage.ts'

export interface Reply {
  labels: string[]
  /** Null while "Other" isn't chosen. */
  other: string | null
}

/** What the person has entered in a card. A null text means that its field is closed. */
export interface CardDraft {
  reason: string | null
  plan: string | null
  editingPlan: boolean
  replies: Reply[]
}

const UNTOUCHED: CardDraft = { reason: null, plan: null, editingPlan: false, replies: [] }

// Requests end with the app, so their drafts need only outlive a reload.
const useCardDrafts = createKept<Record<string, CardDraft>>('card-drafts', {}, sessionStorage)

export function useCardDraft(requestId: string): [CardDraft, (patch: Partial<CardDraft>) => void] {
  const draft = useCardDrafts((drafts) => drafts[requestId] ?? UNTOUCHED)
  const change = (patch: Partial<CardDraft>): void =>
    useCardDrafts.setState((drafts) => ({
      [requestId]: { ...UNTOUCHED, ...drafts[requestId], ...patch },
    }))
  return [draft, change]
}

export function forgetCardDraft(requestId: string): void {
  const others = Object.entries(useCardDrafts.getState()).filter(([id]) => id !== requestId)
  useCardDrafts.setState(Object.fromEntries(others), true)
}
