import { ClaudeLog, CodexLog } from './logs.ts'

const file_path = '/nowhere/shop/a.ts'

function claude() {
  const log = new ClaudeLog({ id: 'session' })
  const image = { type: 'image', source: { media_type: 'image/png', data: 'AAAA' } }
  log.user([image, { type: 'text', text: 'Fix it' }]).block({ type: 'thinking', thinking: 'Hm' })
  log.call('t', 'TodoWrite', { todos: [{ content: 'Fix', status: 'pending' }] }).result('t', 'ok')
  log.call('r', 'Read', { file_path, offset: 1 })
  log.result('r', '1\ta', { type: 'text', file: { content: 'a', startLine: 1, totalLines: 1 } })
  log.call('e', 'Edit', { file_path, old_string: 'a', new_string: 'b' })
  const hunk = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-a', '+b'] }
  log.result('e', 'Updated', { originalFile: 'a\n', structuredPatch: [hunk] })
  log.call('w', 'Write', { file_path, content: '猫\n' }).result('w', 'Made', { type: 'create' })
  const questions = [{ question: 'Which?', header: 'One', options: [{ label: 'A' }] }]
  log.call('q', 'AskUserQuestion', { questions }).result('q', 'A', { answers: { 'Which?': 'A' } })
  log.call('g', 'Bash', { command: 'serve' }).result('g', 'Running', { backgroundTaskId: 'g1' })
  log.call('s', 'Task', { description: 'Look', prompt: 'Look around' })
  log.records.push(...log.subagent('one').user('Look around').run('ls').say('Seen.').records)
  const point = log.result('s', 'Seen.', { agentId: 'one' }).say('Done.').last
  log.user('<task-notification><task-id>g1</task-id><status>failed</status></task-notification>')
  log.user('Regretted').add('attachment', { attachment: { type: 'queued_command', prompt: 'And' } })
  log.last = point
  log.user('<command-name>/model</command-name>').add('system', { subtype: 'compact_boundary' })
  log.records.push({ type: 'custom-title', customTitle: 'Work' })
  return log.user('Again').run('ls').say('Bye.').records
}

function codex() {
  const log = new CodexLog({ id: 'session' }).meta().add('turn_context', { cwd: '/nowhere/shop' })
  log
    .event('task_started')
    .prompt('Fix it')
    .item('reasoning', { summary: [{ text: 'Hm' }] })
  const add = (call_id: string, name: string, input: object) =>
    log.call(call_id, name, input).output(call_id, '{"output":"x","metadata":{"exit_code":0}}')
  log.call('c', 'exec_command', { cmd: 'npm test', workdir: 'file:///nowhere/shop' })
  log.output('c', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\na')
  add('i', 'write_stdin', { session_id: 7, chars: '' })
  add('s', 'shell', { command: ['bash', '-lc', 'ls'] })
  add('u', 'update_plan', { plan: [{ step: 'Fix', status: 'pending' }] })
  add('q', 'request_user_input', { questions: [{ id: 'a', question: 'Which?', options: [] }] })
  add('a', 'spawn_agent', { message: 'Look' })
  const input =
    '*** Begin Patch\n*** Add File: b\n+猫\n*** Update File: a\n@@\n-1\n+2\n*** End Patch'
  log.item('custom_tool_call', { call_id: 'p', name: 'apply_patch', input })
  const changes = { [file_path]: { type: 'update', unified_diff: '@@ -4 +4 @@\n-1\n+2\n' } }
  log.event('patch_apply_end', { call_id: 'p', success: true, changes })
  log.event('exec_command_end', { call_id: 'c', command: ['ls'], cwd: '/', exit_code: 1 })
  log
    .say('Done.')
    .usage(5)
    .event('task_complete')
    .prompt('Again')
    .add('compacted', { message: 'S' })
  log.event('turn_aborted').event('thread_rolled_back', { num_turns: 1 })
  for (const { payload } of log.records) payload.arguments &&= JSON.parse(payload.arguments)
  return log.records
}

/** The records of a session of each agent, with most kinds of record. Codex's `arguments` are parsed. */
export const SAMPLES = { 'Claude Code': claude(), Codex: codex() }
