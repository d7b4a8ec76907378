import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { PIXEL } from '../testing/pixel.ts'
import { importOne, outline } from './testing/imports.ts'
import { ClaudeLog, CodexLog } from './testing/logs.ts'

const MINUTE = 60_000
const BY_BELAY = { entrypoint: 'sdk-ts' }
const IMAGE = { type: 'input_image', image_url: `data:image/png;base64,${PIXEL}` }
const PASTED = '# Context from my IDE\n## My request for Codex:\nGo'
const PLAN = {
  ...{ type: 'action', tool: 'proposed_plan', kind: 'plan', verb: 'Proposed a plan', object: '' },
  ...{ status: 'denied', model: null, background: false, reverted: false, childCount: 0 },
  ...{ exitCode: null, summary: null, endedAt: null, allowedBy: null, effect: null },
}

const sent = (text: string, more = {}) => ({ type: 'user', text, images: [], ...more })
const part = (text: string) => ({ type: 'input_text', text })
const ANSWER = ['reply: Ok', 'turn-end: done']
const turn = (text: string) => [`user: ${text}`, ...ANSWER]

const asks = (log: CodexLog, ...content: object[]) =>
  log.event('task_started').item('message', { role: 'user', content })
const answers = (log: CodexLog, text: string) =>
  asks(log, part(text)).say('Ok').event('task_complete')

function later<Log extends { at: number }>(log: Log) {
  log.at += MINUTE
  return log
}

/** The turn's rows, what is logged from the turn's start, and what that adds to the thread. */
type Case<Log> = [rows: any[], write: (log: Log) => unknown, added: string[]]

// The turn's last row is 1.5 s after its start, and a log has a record each second.
const CLAUDE: Record<string, Case<ClaudeLog>> = {
  'a terminal just after': [
    [sent('Go')],
    (log) => log.user('Go', BY_BELAY).user('Other').say('Ok'),
    turn('Other'),
  ],
  'a slow start': [[sent('Go')], (log) => later(log).user('Go', BY_BELAY), []],
  'a command under its full name': [
    [sent('/tidy')],
    (log) => later(log).user('<command-name>/shop:tidy</command-name>', BY_BELAY),
    [],
  ],
  'the same words again': [
    [sent('Go')],
    (log) => log.user('Go', BY_BELAY).user('Go').say('Ok'),
    turn('Go'),
  ],
  'the same words, which had not arrived': [
    [sent('Go')],
    (log) => later(log).user('Go').say('Ok'),
    ANSWER,
  ],
  'the same words after other ones': [
    [sent('Go')],
    (log) => later(log).user('Go on').say('Ok').user('Go').say('Ok'),
    [...turn('Go on'), ...turn('Go')],
  ],
}

const CODEX: Record<string, Case<CodexLog>> = {
  'notes, spaces and half a character, then the same again': [
    [sent(' Go\r\non \ud83d\n')],
    (log) => {
      asks(later(log), part('The folder has moved.'), part(' Go\r\non \ufffd\n'))
      answers(log, 'Go\r\non \ufffd')
    },
    turn('Go\r\non \ufffd'),
  ],
  'only an image': [
    [sent('', { images: [{ id: 'i', mediaType: 'image/png' }] })],
    (log) => answers(asks(later(log), part('A note.'), IMAGE), 'Other'),
    turn('Other'),
  ],
  'only an image, which had not arrived': [
    [sent('', { images: [{ id: 'i', mediaType: 'image/png' }] })],
    (log) => answers(log, 'Other'),
    turn('Other'),
  ],
  "an editor's context": [[sent(PASTED)], (log) => asks(later(log), part(PASTED)), []],
  steering: [
    [sent('Go'), sent('Faster', { steered: true })],
    (log) => answers(asks(later(log), part('Go')).prompt('Faster'), 'Faster'),
    turn('Faster'),
  ],
  'the answer to a plan': [
    [sent('Go'), { ...PLAN, result: 'Shorter' }],
    (log) => asks(later(log.prompt('Go')), part('Shorter')),
    [],
  ],
}

test('after a crash, a log adds what a terminal sent and nothing that Belay did', async () => {
  const app = await TestEngine.start()
  const { turns, items } = app.engine.store
  const at = Date.now() - 60 * MINUTE
  const cases = [
    ...Object.entries(CLAUDE).map(([name, each]) => {
      return [name, new ClaudeLog({ at }).user('Earlier').say('Ok'), ...each] as const
    }),
    ...Object.entries(CODEX).map(([name, each]) => {
      return [name, answers(new CodexLog({ at }).meta(), 'Earlier'), ...each] as const
    }),
  ]
  const threads = []
  for (const [name, log, rows, write, added] of cases) {
    const path = log.write(join(app.root, `${log.id}.jsonl`))
    const { id: threadId } = await importOne(app, path)
    const [turnId, startedAt] = [randomUUID(), later(log).at]
    turns.start({ id: turnId, threadId, startedAt })
    for (const { result, ...row } of rows) {
      const [id, position] = [randomUUID(), items.count(threadId, null)]
      const base = { id, position, turnId, parentId: null, at: startedAt + 1500 }
      items.save(threadId, { ...base, pinned: false, checkpoint: null, ...row })
      if (result) items.saveDetail(id, { body: { type: 'plan', plan: '' }, call: '', result })
    }
    write(log as any)
    log.append(path)
    threads.push({ name, path, added })
  }
  await app.restart()
  for (const { name, path, added } of threads) {
    await importOne(app, path)
    const rows = await outline(app)
    expect
      .soft(rows.slice(rows.indexOf('turn-end: failed')), name)
      .toEqual(['turn-end: failed', ...added])
  }
})
