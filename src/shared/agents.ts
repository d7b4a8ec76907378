import { z } from 'zod'

/** How an agent differs from the others, so that no other code has to ask which one it is. */
const agentTraits = z.object({
  /** A message can reach it in the middle of a turn, without stopping that. */
  steers: z.boolean(),
  /** It can start a new session from an earlier point of one. Others get a summary. */
  forks: z.boolean(),
  /** Its own command line can resume a thread. */
  resumesInTerminal: z.boolean(),
  /** Its model is a script, which the window must say. No picker offers it. */
  scripted: z.boolean(),
  /** Where it can't keep a mode's promise, a sentence that says how. */
  modeLimits: z.partialRecord(z.enum(['ask', 'auto', 'accept-edits', 'full', 'plan']), z.string()),
})
export type AgentTraits = z.infer<typeof agentTraits>

export const agentInfo = z.object({ id: z.string(), name: z.string(), traits: agentTraits })
export type AgentInfo = z.infer<typeof agentInfo>

export const signIn = z.object({
  state: z.enum(['signed-in', 'signed-out', 'unknown']),
  /** How it is signed in, or how to sign in. Never a secret. */
  detail: z.string(),
})
export type SignIn = z.infer<typeof signIn>

/** Any command that speaks the Agent Client Protocol. */
export const customAgent = z.object({
  id: z.string().regex(/^custom-[\w-]+$/),
  name: z.string().trim().min(1).max(60),
  command: z.string().min(1),
  args: z.array(z.string()),
})
export type CustomAgent = z.infer<typeof customAgent>

const variables = z.record(z.string(), z.string())
const server = z.object({
  name: z.string().regex(/^[A-Za-z0-9][\w-]{0,39}$/, 'Use letters, digits, - and _'),
  enabled: z.boolean(),
})

export const mcpServer = z.discriminatedUnion('type', [
  server.extend({
    type: z.literal('stdio'),
    command: z.string().min(1),
    args: z.array(z.string()),
    env: variables,
  }),
  server.extend({
    type: z.literal('http'),
    url: z.url({ protocol: /^https?$/ }),
    headers: variables,
  }),
])
export type McpServer = z.infer<typeof mcpServer>

export const builtinSettings = z.object({
  provider: z.enum(['anthropic', 'openai-compatible']),
  /** Empty means the provider's usual one, which only Anthropic has. */
  address: z.string(),
  /** For a thread that has chosen none. Empty leaves it to the agent. */
  model: z.string(),
  /** Null leaves it to the agent. */
  contextTokens: z.number().int().min(4000).nullable(),
  /** With none, the agent has no web search. */
  searxngAddress: z.string(),
})
export type BuiltinSettings = z.infer<typeof builtinSettings>

/** Each provider's key is kept under its own name, so that one is never sent to the other. */
export const secretName = z.enum(['anthropic', 'openai-compatible', 'telegram'])
export type SecretName = z.infer<typeof secretName>

/** `input` includes what was read from a cache. */
export const tokens = z.object({ input: z.number(), output: z.number() })
export type Tokens = z.infer<typeof tokens>
