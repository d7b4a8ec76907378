import type { ActionBody } from '../../shared/action-detail.ts'
import type { AgentTraits, McpServer, SecretName, SignIn, Tokens } from '../../shared/agents.ts'
import type { Grant } from '../../shared/approvals.ts'
import type { ActionItem, Notice, Todo } from '../../shared/items.ts'
import type { Preview, Question, Revision } from '../../shared/requests.ts'
import type { Settings } from '../../shared/settings.ts'
import type { ContextUse, Retrying, UsageLimit } from '../../shared/thread-state.ts'
import type { AgentOptions, Choices, TrustFinding } from '../../shared/workspace.ts'
import type { Intent } from '../approvals/types.ts'
import type { ProposedEdit } from '../review/proposed-edit.ts'
import type { Program } from './process/find-program.ts'

export type Environment = Record<string, string>

/** A tool call, described in terms that hold for every agent. */
export interface ToolCall extends Pick<ActionItem, 'tool' | 'kind' | 'verb' | 'object'> {
  id: string
  input: unknown
  intent: Intent
  body: ActionBody
  /** The one file that it reads or edits, as an absolute path. */
  path?: string
  edit?: ProposedEdit
  /** In place of `edit`, where it changes several files or deletes one: what each would then hold. */
  files?: { path: string; content: string | null }[]
  /** What its card shows, where its input alone would say too little. */
  preview?: Preview
  /** A rule of the person's, in the agent's own settings, says to ask about this. */
  askedFor?: boolean
  /**
   * The call, with the same id, that would run if the person edited this one. It has no side effect.
   * Without it, or where it gives null, the call is declined and the reason holds the edited version.
   * Give null where the person's own deny rules would not be applied to the edited input.
   */
  revise?: (revision: Revision) => ToolCall | null | Promise<ToolCall | null>
}

export interface ToolOutcome {
  status: 'done' | 'error' | 'denied' | 'stopped'
  /** What the model was told. */
  result: string
  exitCode?: number
  summary?: string
  /** Replaces the call's own. */
  body?: ActionBody
}

interface TextRef {
  id: string
  kind: 'reply' | 'reasoning'
  /** The call that started the subagent, if one speaks. */
  parentCallId: string | null
}

/**
 * What an adapter needs to go on with a session. It must be small and survive JSON, and the session's
 * id alone must do, since that is all that an imported thread has.
 */
export interface Resume {
  sessionId: string | null
}

export type AgentEvent =
  | ({ type: 'text-delta'; text: string } & TextRef)
  /** Holds the whole text, whether or not deltas came first. */
  | ({ type: 'text-end'; text: string } & TextRef)
  | { type: 'action-started'; call: ToolCall; parentCallId: string | null; model: string | null }
  /** With `whole`, the text replaces all that came before, which it is longer than. */
  | { type: 'action-output'; callId: string; text: string; whole?: boolean }
  /** It goes on by itself, until its `action-ended`. */
  | { type: 'action-backgrounded'; callId: string }
  | { type: 'action-ended'; callId: string; outcome: ToolOutcome }
  | { type: 'todos'; callId: string; todos: Todo[] }
  | { type: 'notice'; notice: Notice }
  | { type: 'phase'; phase: 'working' | 'compacting' }
  | { type: 'retrying'; retrying: Retrying | null }
  | { type: 'context'; context: ContextUse }
  | { type: 'limit'; limit: UsageLimit }
  | { type: 'began-planning' }
  /** Send it before `turn-ended` too, where it marks a point to fork from. */
  | { type: 'resume'; resume: Resume }
  | { type: 'turn-ended'; end: TurnEnd }
  /** The agent has gone without being told to. */
  | { type: 'exited'; failure: Notice }

export interface TurnEnd {
  outcome: 'done' | 'stopped' | 'failed'
  /** This turn's own cost, where the agent reports one. */
  costUsd: number | null
  /** This turn's own, where the agent reports them. */
  tokens?: Tokens
  failure?: Notice
}

/** `reason` is worded for the model. */
export type Decision<Allowed = object> =
  | ({ allowed: true } & Allowed)
  | { allowed: false; reason: string }

/** What is to run in place of the proposed call, and what the model must be told about that. */
export interface Revised {
  call: ToolCall
  note: string
}

/** What an adapter may ask of the thread. The agent must wait for each promise. */
export interface AgentHost {
  emit(event: AgentEvent): void
  /**
   * The agent is about to start a turn that no message asked for. False if it must not, because the
   * person stopped it; `cause` is then kept as a note.
   */
  wake(cause: string): Promise<boolean>
  /** What the model should be told with its next prompt. Notes are given again until it has answered. */
  takeNotes(): string[]
  /** The call's `action-started` must have come first, for this and the two below. */
  authorize(call: ToolCall, signal: AbortSignal): Promise<Decision<{ revised?: Revised }>>
  ask(
    callId: string,
    questions: Question[],
    signal: AbortSignal,
  ): Promise<Decision<{ answers: string[][] }>>
  reviewPlan(callId: string, plan: string, signal: AbortSignal): Promise<Decision<{ plan: string }>>
  /** The call has done its work, and the agent has not yet moved on. */
  settle(callId: string): Promise<void>
}

export interface Prompt {
  text: string
  images: { mediaType: string; base64: string }[]
}

/** What an agent may know of the person's set-up. */
export interface Setup {
  env: Environment
  settings: Settings
  /** A key that the person gave Belay. Null if there is none, or no window to unlock it. */
  secret: (name: SecretName) => string | null
}

export interface ChatHit {
  title: string
  at: number
  snippet: string
}

export interface ProposedTask {
  name: string
  prompt: string
  cron: string
  /** If left out, this computer's. */
  timeZone?: string
}

/** A scheduled task that has been checked, and waits for the person's leave. */
export interface TaskProposal {
  preview: Preview
  warning: string
  /** Gives what to tell the model. */
  save(): string
}

export interface StartOptions extends Setup {
  program: Program
  folder: string
  /** Whether to load the folder's own settings. */
  trusted: boolean
  choices: Choices
  /** The latest `resume` event's, or null. */
  resume: unknown
  /** `resume` is another thread's: go on from that point in a new session, and leave the old as it is. */
  forking: boolean
  /** The adapter's own, for this thread. It may not exist yet; a fork gets a copy; it goes with the thread. */
  stateFolder: string
  /** The enabled ones. */
  mcpServers: McpServer[]
  /** Searches the project's other threads. */
  searchChats: (query: string) => Promise<ChatHit[]>
  /** Rejects with what is wrong with the task. */
  proposeTask: (task: ProposedTask) => Promise<TaskProposal>
}

export interface AgentSession {
  /** The person's allow rules in the agent's own settings. */
  readonly grants: Grant[]
  options(): Promise<AgentOptions>
  configure(choices: Choices): Promise<void>
  /** A `turn-ended` or an `exited` follows. */
  send(prompt: Prompt): void
  /** For an agent that steers. False if the turn had ended, so that the prompt was not taken. */
  steer?(prompt: Prompt): Promise<boolean>
  interrupt(): Promise<void>
  stopBackground(callId: string): Promise<void>
  /** Ends the agent and all that it started. No event follows. */
  close(): Promise<void>
}

/** A file that an agent loads, or a folder of them. It need not exist. */
export interface InstructionPlace {
  path: string
  /** A project's are loaded only if its folder is trusted. */
  level: 'user' | 'project'
  /** A file of this name is also read in the folders below. */
  nested?: boolean
  /** For a JSON file that holds other things too: the key under which the instructions are. */
  onlyKey?: string
}

export interface Agent {
  id: string
  name: string
  traits: AgentTraits
  /** How to get it. */
  installAdvice: string
  /** It runs inside Belay, so it has no path to set and Belay's own version. */
  inProcess?: boolean
  find(env: Environment, override: string | undefined): Promise<Program | null>
  /** Asks the agent itself where it can, and never reads its credentials. */
  signIn(program: Program, setup: Setup): Promise<SignIn>
  /** For an agent that forks: false if a fork from `resume` would get the whole session instead. */
  marksPoint?(resume: unknown): boolean
  /** For an agent that resumes in a terminal: the arguments that open this session there. */
  terminalArguments?(
    sessionId: string,
    where: Pick<StartOptions, 'program' | 'folder' | 'env'>,
  ): string[] | Promise<string[]>
  /** What in the folder's own settings would run code if they were loaded. */
  codeThatWouldRun(folder: string, env: Environment): Promise<TrustFinding[]>
  instructionFiles(folder: string, env: Environment): InstructionPlace[]
  /** Rejects with an `AgentFailure` where the adapter knows what went wrong. */
  start(options: StartOptions, host: AgentHost): Promise<AgentSession>
}
