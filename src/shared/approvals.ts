import { z } from 'zod'

export const mode = z.enum(['ask', 'auto', 'accept-edits', 'full'])
export type Mode = z.infer<typeof mode>

/** A kind of action that may run without asking. */
export const grant = z.discriminatedUnion('type', [
  /** Edits in the project, short of instruction files and `.git`. */
  z.object({ type: z.literal('edits') }),
  /** A program with its subcommand, and any arguments after: `npm test …`. */
  z.object({ type: z.literal('command-prefix'), words: z.array(z.string()).min(1) }),
  /** One line, run in the project, or else only in `cwd`. */
  z.object({ type: z.literal('command-exact'), command: z.string(), cwd: z.string().optional() }),
  /** Reads or edits of one file or folder that the mode would ask about. */
  z.object({ type: z.literal('path'), access: z.enum(['read', 'edit']), path: z.string() }),
  /** Reads and searches in the project, which only Ask mode asks about. */
  z.object({ type: z.literal('reads') }),
  z.object({ type: z.literal('web-host'), host: z.string() }),
  z.object({ type: z.literal('tool'), tool: z.string() }),
  /** Every tool whose name starts so, such as those of one MCP server. */
  z.object({ type: z.literal('tool-prefix'), prefix: z.string().min(1) }),
])
export type Grant = z.infer<typeof grant>

/** What a grant covers, as cards and lists print it. `code` is set in a code font. */
export function describeGrant(granted: Grant): { text: string; code?: string } {
  switch (granted.type) {
    case 'edits':
      return { text: 'edits in this project' }
    case 'reads':
      return { text: 'reads in this project' }
    case 'command-prefix':
      return { text: '', code: `${granted.words.join(' ')} …` }
    case 'command-exact':
      return { text: granted.cwd ? `in ${granted.cwd}, exactly` : 'exactly', code: granted.command }
    case 'path':
      return { text: granted.access === 'read' ? 'reads of' : 'edits to', code: granted.path }
    case 'web-host':
      return { text: 'pages on', code: granted.host }
    case 'tool':
      return { text: 'any use of', code: granted.tool }
    case 'tool-prefix':
      return { text: 'any use of', code: `${granted.prefix}…` }
  }
}
