import { expect, test } from 'vitest'
import { RunningWork } from './running-work.ts'

const IDLE = { turn: null, requests: [], background: [], trustQuestion: null }
const turn = { phase: 'working' }
const server = { kind: 'command', title: 'npm run\ndev' }
const subagent = { kind: 'subtask', title: 'Explore' }

function workOf(...states: object[]) {
  const work = new RunningWork()
  for (const state of states) {
    work.take({ name: 'thread.state', payload: { threadId: 'a', ...IDLE, ...state } as any })
  }
  return { awake: work.isWorking, lines: work.describe((id) => id.toUpperCase()) }
}

test.each([
  ['a turn that has ended', [{ turn }, {}], false, []],
  ['a turn that waits', [{ turn, requests: [{}] }], false, ['“A” is waiting for you']],
  ['a question of trust', [{ turn, trustQuestion: [] }], false, ['“A” is waiting for you']],
  ['a dev server', [{ background: [server] }], false, ['npm run dev, in the background of “A”']],
  [
    'a subagent beside a request',
    [{ turn, requests: [{}], background: [subagent] }],
    true,
    ['“A” is working', 'Explore, in the background of “A”'],
  ],
])('%s', (_, states, awake, lines) => expect(workOf(...states)).toEqual({ awake, lines }))

test('a long list ends in a count', () => {
  const { lines } = workOf(...Array.from({ length: 20 }, (_, n) => ({ threadId: `t${n}`, turn })))
  expect(lines.slice(6)).toEqual(['“T6” is working', 'and 13 more'])
})
