import { field, list, text } from '../../agents/tools/fields.ts'
import type { Prompt } from '../../agents/types.ts'
import type { LogRecord } from '../types.ts'

/** A record by its kind, whichever version wrote it. */
export interface Entry {
  /** The record's type, or the type of the event or item in it. */
  kind: string
  /** Most things are logged twice: for the model's history, and for the screen. */
  form: 'history' | 'screen' | 'other'
  value: unknown
}

export function entryOf(record: LogRecord): Entry {
  const { payload } = record
  const type = text(record, 'type')
  if (type === 'response_item')
    return { kind: text(payload, 'type'), form: 'history', value: payload }
  if (type === 'event_msg') {
    const value = text(payload, 'type') === 'item_completed' ? field(payload, 'item') : payload
    return { kind: text(value, 'type'), form: 'screen', value }
  }
  if (payload) return { kind: type, form: 'other', value: payload }
  // The first versions wrote the session's facts and then its history, with no wrapping.
  if (type) return { kind: type, form: 'history', value: record }
  const kind = isFirstVersion(record) ? 'session_meta' : text(record, 'record_type')
  return { kind, form: 'other', value: record }
}

export const isFirstVersion = (record: LogRecord): boolean =>
  !record.type && 'id' in record && 'timestamp' in record && 'instructions' in record

/** Kinds that tell nothing more of the conversation. */
export const UNSHOWN = new Set(
  `state world_state retained_context thread_settings_applied ghost_snapshot item_started
  context_compacted ContextCompaction compaction compaction_summary additional_tools
  agent_reasoning_raw_content agent_reasoning_section_break exec_command_begin patch_apply_begin
  mcp_tool_call_begin mcp_tool_call_end web_search_begin web_search_end view_image_tool_call ImageView
  tool_search_output image_generation_end ImageGeneration WebSearch HookPrompt DynamicToolCall
  collab_waiting_end collab_close_end collab_resume_end collab_agent_interaction_end turn_diff
  entered_review_mode exited_review_mode EnteredReviewMode ExitedReviewMode guardian_assessment
  undo_completed thread_goal_updated dynamic_tool_call_request dynamic_tool_call_response
  inter_agent_communication inter_agent_communication_metadata`.split(/\s+/),
)

const INJECTED =
  /^\s*(# AGENTS\.md instructions|<\/?image\b|<(skill|permissions instructions|[a-z]+(_[a-z]+)+)>[^]*<\/\2>\s*$)/
const IDE_REQUEST = '## My request for Codex:'

function imageOf(url: string): Prompt['images'] {
  const mediaType = /^data:(image\/\w+);base64,/.exec(url)?.[1]
  return mediaType ? [{ mediaType, base64: url.slice(url.indexOf(',') + 1) }] : []
}

/** Codex adds its instructions and surroundings under the person's name. */
function ownWords(message: unknown): string[] {
  const kinds = list(
    field(message, 'internal_chat_message_metadata_passthrough'),
    'content_item_kinds',
  )
  return list(message, 'content')
    .map((part) => text(part, 'text'))
    .filter((words, index) => {
      const kind = kinds[index]
      return typeof kind === 'string' && kind.includes('.')
        ? kind.startsWith('user.') && !/^<\/?image\b/.test(words)
        : !INJECTED.test(words)
    })
}

/** Without the context that an editor puts ahead of it. */
export function requestIn(whole: string): string {
  const request = whole.startsWith('# Context from my IDE') ? whole.indexOf(IDE_REQUEST) : -1
  return (request < 0 ? whole : whole.slice(request + IDE_REQUEST.length)).trim()
}

/** Null unless it is something that the person sent. */
export function promptIn({ kind, value }: Entry): Prompt | null {
  let words: string[]
  if (kind === 'message' && text(value, 'role') === 'user') words = ownWords(value)
  else if (kind === 'UserMessage') words = list(value, 'content').map((part) => text(part, 'text'))
  else if (kind === 'user_message' && ['', 'plain'].includes(text(value, 'kind'))) {
    words = [text(value, 'message')]
  } else return null
  const own = requestIn(words.filter(Boolean).join('\n'))
  const urls = [
    ...list(value, 'content').map((part) => text(part, 'image_url')),
    ...list(value, 'images'),
  ]
  const images = urls.flatMap((url) => (typeof url === 'string' ? imageOf(url) : []))
  return own || images.length > 0 ? { text: own, images } : null
}

/** The session that started a subagent; '' where the log doesn't name it; undefined for no subagent. */
export function spawnerOf(meta: unknown): string | undefined {
  const subagent = field(field(meta, 'source'), 'subagent')
  if (!subagent) return undefined
  return text(field(subagent, 'thread_spawn'), 'parent_thread_id') || text(meta, 'parent_thread_id')
}
