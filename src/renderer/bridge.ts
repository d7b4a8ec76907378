import type {
  Bridge,
  CallName,
  EventName,
  Input,
  Output,
  Payload,
} from '../shared/contract/index.ts'

declare global {
  interface Window {
    belay: Bridge
  }
}

/** Calls main. Rejects with an error whose message is fit to show. */
export async function call<Name extends CallName>(
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const reply = await window.belay.call(name, input)
  if (!reply.ok) throw new Error(reply.message)
  return reply.value as Output<Name>
}

// One subscription serves all listeners: each would copy every event across the context bridge.
const listeners = new Map<EventName, Set<(payload: never) => void>>()
window.belay.subscribe(({ name, payload }) => {
  for (const listener of listeners.get(name) ?? []) listener(payload as never)
})

/** Listens to one kind of event. Returns a function that stops listening. */
export function on<Name extends EventName>(
  name: Name,
  listener: (payload: Payload<Name>) => void,
): () => void {
  const group = listeners.get(name) ?? new Set()
  listeners.set(name, group.add(listener))
  return () => void group.delete(listener)
}
