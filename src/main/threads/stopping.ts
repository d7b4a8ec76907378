import { setTimeout } from 'node:timers/promises'

/** An agent that hasn't stopped by then is ended, so that Stop always works. */
const STOP_WAIT_MS = 8000

/** Gives an agent a while to do as it was asked. Whatever keeps it from that, the answer is the same. */
export async function patiently(...signs: (Promise<unknown> | undefined)[]): Promise<void> {
  const waits = signs.map(async (sign) => sign?.catch(() => undefined))
  await Promise.race([...waits, setTimeout(STOP_WAIT_MS, undefined, { ref: false })])
}
