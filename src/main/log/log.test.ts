import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Events } from '../engine/events.ts'
import { newToken } from '../remote/tokens.ts'
import { MAX_FILE_BYTES } from './file.ts'
import { logInfo, openLog } from './log.ts'
import { keepOutOfLog, keepVariablesOutOfLog, redact } from './redact.ts'

let data: string
const path = (name = 'belay.log') => join(data, 'logs', name)
const written = () => readFileSync(path(), 'utf8')

beforeEach(() => openLog((data = mkdtempSync(join(tmpdir(), 'belay-log-')))))
afterEach(() => {
  openLog(null)
  rmSync(data, { recursive: true })
})

test.each([
  ['Bad key sk-ant-api03-aaaa_bbbb-cccc-dddd.', 'Bad key [hidden]'],
  [`Refused ${newToken('belay')}`, 'Refused [hidden]'],
  [`Open https://desk:7/#pair=${newToken('belay_pair')}`, 'Open https://desk:7/#[hidden]'],
  [`GET /bot1234567:${'Ab-_'.repeat(9)}/getMe failed`, 'GET /bot[hidden]/getMe failed'],
  ['No postgres://shop:p@ss/w@db:5432/shop here', 'No postgres://[hidden]@db:5432/shop here'],
  ['host=db password=hunter2 user=shop', 'host=db password=[hidden] user=shop'],
  ['MYSQL_PWD=hunter2 mysql', 'MYSQL_PWD=[hidden] mysql'],
  ['Sent Authorization: Token a b', 'Sent Authorization: [hidden]'],
  ['Sent Bearer abcdefgh, x-api-key: abc', 'Sent Bearer [hidden] x-api-key: [hidden]'],
  ['“Plan the "surprise" party” was not saved', '"…" was not saved'],
  [
    `Unexpected token 'x', "{"salary": x"... is not JSON`,
    `Unexpected token '…', "…"... is not JSON`,
  ],
  ["error: pathspec 'Plan the\nparty' did not match", "error: pathspec '…'"],
  ["No branch 'don't tell Ann' in '/shop'", "No branch '…' in '/shop'"],
  ["Can't move '/a b/' to 'C:\\shop\\': no room", "Can't move '/a b/' to 'C:\\shop\\': no room"],
  ['No command ‘tell no one’', 'No command "…"'],
  ['npx server --api-key hunter2 --port 80', 'npx server --api-key [hidden] --port 80'],
  ['Key (email)=(ann@shop.test) already exists', 'Key (email)=(…)'],
  ['The hook failed:\nconst price = 7', 'The hook failed:'],
  ["It can't be: ENOSPC, open '/shop/a.ts'", "It can't be: ENOSPC, open '/shop/a.ts'"],
  [`Long ${'a://b:c'.repeat(9999)}`, 'Long'],
])('secrets and quoted text are taken out (%#)', (text, safe) => expect(redact(text)).toBe(safe))

test('a secret of no special shape is hidden once Belay has seen it', () => {
  keepOutOfLog('opensesame')
  keepVariablesOutOfLog({ SHOP_TOKEN: 'two\nlines long', PWD: '/home/shop', LANG: 'en_GB.UTF-8' })
  expect(redact('opensesame two\nlines long /home/shop en_GB.UTF-8')).toBe(
    '[hidden] [hidden] /home/shop en_GB.UTF-8',
  )
})

test('a problem is logged once, with where it came from, in a private file', () => {
  const events = new Events()
  for (let n = 0; n < 3; n++) events.report('It broke', new Error('No room\n    at my diary'))
  events.emit('problem', { message: 'The shell is slow.' })
  expect(written().match(/(?<=^\S+Z ).*/gm)).toEqual([
    'error It broke: No room',
    'error The shell is slow.',
  ])
  expect(written()).toMatch(/\n {4}at .*log\.test\.ts/)
  expect(written()).not.toContain('diary')
  if (process.platform === 'win32') return
  expect([path(), path('.')].map((one) => statSync(one).mode & 0o777)).toEqual([0o600, 0o700])
})

test('it never takes more than two files of a fixed size', () => {
  logInfo('first')
  for (const filler of ['a', 'b']) {
    writeFileSync(path(), filler.repeat(MAX_FILE_BYTES - 10))
    logInfo(`after ${filler}`)
  }
  expect(readdirSync(path('.'))).toEqual(['belay.log', 'belay.old.log'])
  expect(written()).toMatch(/^\S+ info after b\n$/)
  expect(readFileSync(path('belay.old.log'), 'utf8').slice(0, 2)).toBe('bb')
})

test('a log that cannot be written says so once, and carries on when it can', () => {
  const complain = vi.spyOn(console, 'error').mockClear()
  mkdirSync(existsSync('/dev/full') ? path('.') : path(), { recursive: true })
  if (existsSync('/dev/full')) symlinkSync('/dev/full', path())
  logInfo('lost')
  logInfo('lost too')
  expect(complain.mock.calls).toEqual([[expect.stringMatching(/can't be written: E[A-Z]+/)]])
  rmSync(path('.'), { recursive: true })
  logInfo('kept')
  expect(written()).toContain('kept')
})
