import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { isRunning } from '../../agents/process/testing/family.ts'
import { git } from '../../testing/repository.ts'
import { Checkout } from '../testing/checkout.ts'
import { writeScript } from '../testing/samples.ts'
import { GITHUB_REMOTE, PULL_REQUEST, startGitHub } from '../testing/github.ts'
import { readBranches } from './branches.ts'
import { commit } from './commit.ts'
import { openPullRequest, planPullRequest } from './pull-request.ts'
import { push } from './push.ts'
import { compareUrl, webAddress } from './web-address.ts'

const { signal } = new AbortController()

async function withStagedFile() {
  const shop = await Checkout.of({})
  shop.write({ 'a.txt': 'a\n' })
  shop.git('add', 'a.txt')
  return shop
}

async function onTopicBranch() {
  const shop = await Checkout.of({})
  const remote = shop.addRemote()
  shop.git('push', '-q', 'origin', 'main')
  shop.git('switch', '-q', '-c', 'fix/csv')
  shop.commit({ 'a.txt': 'a\n' }, 'Quote fields\n\nCommas broke the export.')
  return { shop, remote }
}

test("commits with the person's identity, environment and hooks", async () => {
  const shop = await withStagedFile()
  const hook = writeScript(shop.root, '.git/hooks/pre-commit', 'echo "lint: $SHOP"; exit 1')
  shop.repository.env.SHOP = 'two errors'
  const message = '--amend $(date) `id` 日本語\n\n#12 stays'
  const failed = await commit(shop.repository, message, signal)
  expect(failed).toEqual({ outcome: 'failed', output: 'lint: two errors' })

  shop.remove(hook.slice(shop.root.length))
  expect((await commit(shop.repository, message, signal)).outcome).toBe('done')
  expect(shop.git('log', '-1', '--format=%an|%B')).toBe(`Shop Owner|${message}\n\n`)
})

test('cancels a commit along with its hook, and leaves no lock', async () => {
  const shop = await withStagedFile()
  writeScript(shop.root, '.git/hooks/pre-commit', 'echo $$ > "$HOME/pid"; exec tail -f /dev/null')
  const stop = new AbortController()
  const committing = commit(shop.repository, 'Never', stop.signal)
  await expect.poll(() => readFileSync(join(shop.home, 'pid'), 'utf8')).toMatch(/\n/)
  stop.abort()
  expect((await committing).outcome).toBe('cancelled')
  const hook = Number(readFileSync(join(shop.home, 'pid'), 'utf8'))
  await expect.poll(() => isRunning(hook)).toBe(false)
  expect(existsSync(shop.path('.git/index.lock'))).toBe(false)
  expect(await shop.summary()).toEqual(['staged created a.txt'])
})

test('pushes, sets the upstream, and never forces', async () => {
  const { shop, remote } = await onTopicBranch()
  const distance = async () => (await readBranches(shop.repository)).push!.distance
  expect(await distance()).toBeNull()
  expect((await push(shop.repository, signal)).outcome).toBe('done')
  const pushed = shop.git('rev-parse', 'HEAD')
  expect(shop.git('rev-parse', '--abbrev-ref', '@{u}')).toBe('origin/fix/csv\n')

  shop.git('commit', '-q', '--amend', '-m', 'Rewritten')
  shop.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*')
  expect(await distance()).toEqual({ ahead: 1, behind: 1 })
  const output = expect.stringContaining('non-fast-forward')
  expect(await push(shop.repository, signal)).toEqual({ outcome: 'failed', output })
  expect(git(remote, 'rev-parse', 'fix/csv')).toBe(pushed)
  shop.git('switch', '-q', '--detach')
  await expect(push(shop.repository, signal)).rejects.toThrow('on no branch')
})

test("doesn't push a branch onto the base that it tracks", async () => {
  const { shop, remote } = await onTopicBranch()
  shop.git('branch', '-q', '-u', 'origin/main')
  await push(shop.repository, signal)
  expect(git(remote, 'rev-list', '--count', 'main..fix/csv')).toBe('1\n')
})

test('fails at once where a password would be asked for', async () => {
  const { shop } = await onTopicBranch()
  const server = createServer((_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="shop"' }).end(),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const { port } = server.address() as AddressInfo
  shop.git('remote', 'set-url', 'origin', `http://secret-token@127.0.0.1:${port}/shop.git`)
  shop.git('config', 'core.askPass', writeScript(shop.home, 'ask', 'exec tail -f /dev/null'))
  const { outcome, output } = await push(shop.repository, signal)
  expect(outcome).toBe('failed')
  expect(output).toContain('terminal prompts disabled')
  expect(output).not.toContain('secret-token')
})

test('opens a pull request through the real gh', async () => {
  const { shop } = await onTopicBranch()
  const github = await startGitHub(shop.home)
  onTestFinished(github.close)
  Object.assign(shop.repository.env, github.env)
  shop.git('remote', 'set-url', 'origin', GITHUB_REMOTE)
  expect(await planPullRequest(shop.repository)).toEqual({
    ...{ head: 'fix/csv', base: 'main', title: 'Quote fields', body: 'Commas broke the export.' },
    hasGh: true,
    compareUrl: 'http://github.localhost/acme/shop/compare/main...fix/csv?expand=1',
  })

  const request = { title: '--web "quoted"', body: 'Why\n$(date)', draft: true }
  const opened = await openPullRequest(shop.repository, request, signal)
  expect(opened).toEqual({ outcome: 'done', output: PULL_REQUEST })
  expect(github.created).toMatchObject([
    { ...request, baseRefName: 'main', headRefName: 'fix/csv' },
  ])
  const output = expect.stringContaining('already exists')
  expect(await openPullRequest(shop.repository, request, signal)).toEqual({
    outcome: 'failed',
    output,
  })
})

test("plans a fork's pull request without gh", async () => {
  const { shop } = await onTopicBranch()
  shop.commit({ 'b.txt': 'b\n' }, 'Add a test')
  shop.git('remote', 'set-url', 'origin', 'git@git.example.invalid:me/shop.git')
  shop.git('remote', 'add', 'upstream', 'https://me:token@git.example.invalid/acme/shop.git')
  shop.git('update-ref', 'refs/remotes/upstream/main', 'main')
  shop.repository.env.PATH = shop.home
  expect(await planPullRequest(shop.repository)).toEqual({
    ...{ head: 'me:fix/csv', base: 'main', title: 'fix/csv', body: '- Quote fields\n- Add a test' },
    hasGh: false,
    compareUrl: 'https://git.example.invalid/acme/shop/compare/main...me:fix/csv?expand=1',
  })
})

test.each([
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop/compare/main...a/%231?expand=1'],
  [
    'ssh://git@ssh.github.com:443/acme/shop',
    'https://github.com/acme/shop/compare/main...a/%231?expand=1',
  ],
  [
    'https://me:p%40ss@git.test:8443/a/b.git/?token=x',
    'https://git.test:8443/a/b/compare/main...a/%231?expand=1',
  ],
  ['me:secret@git.test:a/b.git', 'https://git.test/a/b/compare/main...a/%231?expand=1'],
  [
    'git@bitbucket.org:a/b.git',
    'https://bitbucket.org/a/b/pull-requests/new?source=a%2F%231&dest=main',
  ],
  [
    'https://oauth2:token@gitlab.com/a/b/c.git',
    'https://gitlab.com/a/b/c/-/merge_requests/new?merge_request%5Bsource_branch%5D=a%2F%231&merge_request%5Btarget_branch%5D=main',
  ],
  ['/srv/shop.git', null],
  ['file:///srv/shop.git', null],
  ['C:\\repos\\shop', null],
])('finds the compare page of %s', (remote, expected) => {
  const site = webAddress(remote)
  expect(site && compareUrl({ site, branch: 'main' }, { site, branch: 'a/#1' })).toBe(expected)
})
