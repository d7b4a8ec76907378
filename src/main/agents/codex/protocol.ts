// The parts of `codex app-server`'s protocol that Belay uses. `generate-ts --experimental` prints all of it.

export interface FileChange {
  path: string
  kind: { type: 'add' | 'delete' | 'update'; move_path?: string | null }
  /** Hunks for an update; the whole content for the other two. */
  diff: string
}

type Status = 'inProgress' | 'completed' | 'failed' | 'declined'

export type Item = { id: string } & (
  | { type: 'agentMessage'; text: string }
  | { type: 'plan'; text: string }
  | { type: 'reasoning'; summary: string[]; content: string[] }
  | {
      type: 'commandExecution'
      command: string
      cwd: string
      status: Status
      aggregatedOutput: string | null
      exitCode: number | null
    }
  | { type: 'fileChange'; changes: FileChange[]; status: Status }
  | {
      type: 'mcpToolCall'
      server: string
      tool: string
      arguments: unknown
      status: Status
      result: { content: unknown[] } | null
      error: { message: string } | null
    }
  | {
      type: 'collabAgentToolCall'
      tool: string
      status: Status
      prompt: string | null
      receiverThreadIds: string[]
    }
  | { type: 'subAgentActivity'; kind: string; agentThreadId: string; agentPath: string }
  | { type: 'webSearch'; query: string; action: { type: string; url?: string | null } | null }
  | { type: 'imageView'; path: string }
  | { type: 'imageGeneration'; status: string; revisedPrompt: string | null; savedPath?: string }
  | { type: 'userMessage'; clientId: string | null }
  | { type: 'contextCompaction' }
)
export type ItemOf<Type extends Item['type']> = Extract<Item, { type: Type }>

export interface Step {
  step: string
  status: 'pending' | 'inProgress' | 'completed'
}

export interface TurnError {
  message: string
  /** A name, or an object whose one key is the name. */
  codexErrorInfo?: unknown
  additionalDetails?: string | null
}

export interface Turn {
  id: string
  status: 'completed' | 'interrupted' | 'failed' | 'inProgress'
  error: TurnError | null
}

interface TokenCounts {
  totalTokens: number
  inputTokens: number
  outputTokens: number
}

export interface TokenUsage {
  total: TokenCounts
  last: TokenCounts
  modelContextWindow: number | null
}

interface LimitWindow {
  usedPercent: number
  windowDurationMins: number | null
  resetsAt: number | null
}

export interface RateLimits {
  limitName: string | null
  primary: LimitWindow | null
  secondary: LimitWindow | null
}

interface InTurn {
  threadId: string
  turnId: string
}
type Delta = InTurn & { itemId: string; delta: string }

interface Notifications {
  'turn/started': { threadId: string; turn: Turn }
  'turn/completed': { threadId: string; turn: Turn }
  'item/started': InTurn & { item: Item }
  'item/completed': InTurn & { item: Item }
  'item/agentMessage/delta': Delta
  'item/reasoning/textDelta': Delta
  'item/reasoning/summaryTextDelta': Delta
  'item/reasoning/summaryPartAdded': InTurn & { itemId: string; summaryIndex: number }
  'item/commandExecution/outputDelta': Delta
  'turn/plan/updated': InTurn & { plan: Step[] }
  'thread/tokenUsage/updated': InTurn & { tokenUsage: TokenUsage }
  'account/rateLimits/updated': { rateLimits: RateLimits }
  'mcpServer/startupStatus/updated': { name: string; status: string; error: string | null }
  'model/rerouted': InTurn & { fromModel: string; toModel: string }
  'serverRequest/resolved': { requestId: RequestId }
  error: InTurn & { error: TurnError; willRetry: boolean }
  warning: { message: string }
  configWarning: { summary: string; details: string | null }
}

interface UserQuestion {
  id: string
  header: string
  question: string
  options: { label: string; description: string }[] | null
}

export interface Requests {
  'item/commandExecution/requestApproval': InTurn & {
    itemId: string
    kind?: string
    command?: string | null
    cwd?: string | null
    reason?: string | null
    networkApprovalContext?: unknown
  }
  'item/fileChange/requestApproval': InTurn & { itemId: string }
  'item/tool/requestUserInput': InTurn & { itemId: string; questions: UserQuestion[] }
  'item/permissions/requestApproval': InTurn
  'mcpServer/elicitation/request': {
    threadId: string
    serverName: string
    mode: string
    message: string
    url?: string
    requestedSchema?: unknown
    _meta: unknown
  }
}

type Messages<Table> = {
  [Method in keyof Table]: { method: Method; params: Table[Method] }
}[keyof Table]

export type RequestId = number | string
export type Notification = Messages<Notifications>
export type ServerRequest = Messages<Requests>

export type UserInput =
  | { type: 'text'; text: string }
  | { type: 'image'; url: string }
  | { type: 'skill'; name: string; path: string }

export interface OpenedThread {
  thread: { id: string }
  model: string
  reasoningEffort: string | null
}

export interface Model {
  model: string
  displayName: string
  description: string
  isDefault: boolean
  supportedReasoningEfforts: { reasoningEffort: string }[]
}

export interface Skill {
  name: string
  description: string
  path: string
  enabled: boolean
}

interface AccountState {
  account: { type: string } | null
  requiresOpenaiAuth: boolean
}

export interface Config {
  model?: string | null
  model_reasoning_effort?: string | null
  approval_policy?: string | object | null
  sandbox_mode?: string | null
  default_permissions?: string | null
  projects?: Record<string, { trust_level?: string }> | null
}

/** What Belay asks, and what each request is answered with. */
export interface Results {
  initialize: unknown
  'account/read': AccountState
  'config/read': { config: Config }
  'hooks/list': { data: { hooks: { key: string; source: string; currentHash: string }[] }[] }
  'model/list': { data: Model[]; nextCursor: string | null }
  'skills/list': { data: { skills: Skill[] }[] }
  'thread/start': OpenedThread
  'thread/resume': OpenedThread
  'thread/fork': OpenedThread
  'thread/inject_items': unknown
  'thread/compact/start': unknown
  'thread/backgroundTerminals/list': {
    data: { itemId: string; processId: string }[]
    nextCursor: string | null
  }
  'thread/backgroundTerminals/terminate': unknown
  'turn/start': { turn: Turn }
  'turn/steer': unknown
  'turn/interrupt': unknown
}
