import { z } from 'zod'
import type { Call, Handlers } from '../../shared/contract/define.ts'
import type { Reply } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'

export type Dispatch = (name: unknown, input: unknown) => Promise<Reply>

/** The one way in from any transport: it trusts neither the name nor the input. */
export function createDispatch<Calls extends Record<string, Call>>(
  calls: Calls,
  handlers: Handlers<Calls>,
): Dispatch {
  return async (name, input) => {
    const declared = typeof name === 'string' && Object.hasOwn(calls, name) && calls[name]
    if (!declared) return { ok: false, message: `There is no call named "${String(name)}".` }
    // Compiling a parser costs more than it would ever save on inputs this small.
    const parsed = declared.input.safeParse(input, { jitless: true })
    if (!parsed.success) {
      const causes = z
        .prettifyError(parsed.error)
        .replace(/✖ |\s*\n\s*(→ )?/g, ' ')
        .trim()
      return { ok: false, message: `Bad input for ${name}: ${causes}` }
    }
    try {
      const handle = handlers[name] as (input: unknown) => unknown
      return { ok: true, value: await handle(parsed.data) }
    } catch (error) {
      return { ok: false, message: messageOf(error) }
    }
  }
}
