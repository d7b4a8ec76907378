import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bounded, fuzz, fuzzLong, madeOf, stretched } from '../../testing/fuzz.ts'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { Checkout } from '../testing/checkout.ts'
import { applyHunk, hunkTexts, parseHunk } from './hunks.ts'
import { readStatus } from './status.ts'
import { webAddress } from './web-address.ts'

test("Git's hunks lead from one file to the other and back, whatever the files hold", async () => {
  const cwd = tempFolder()
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' }
  const pieces = [...'\n\n\n\r\\+- a\xe9', '\r\n', '@@ -1 +1 @@', 'diff --git ', '1\n2\n3\n4\n']
  const file = madeOf(pieces, 16).map((text) => Buffer.from(text, 'latin1'))
  await fuzz(fc.tuple(file, file), 25, ([a, b]) => {
    writeFiles(cwd, { a, b })
    const { stdout } = spawnSync('git', ['diff', '--no-index', '-U1', 'a', 'b'], { cwd, env })
    const hunks = hunkTexts(stdout).map(parseHunk).reverse()
    expect(hunks.reduce<any>((now, hunk) => applyHunk(now, hunk, 'forwards'), a)).toEqual(b)
    expect(hunks.reduce<any>((now, hunk) => applyHunk(now, hunk, 'back'), b)).toEqual(a)
  })
})

test("Git's status names each file as it is on disk", async () => {
  const shop = await Checkout.of({})
  const name = madeOf([...' \n\t"\\*?:-é猫', '1 ', '? ', ' -> '], 5).filter(Boolean)
  await fuzz(fc.uniqueArray(name, { minLength: 3, maxLength: 12 }), 4, async (names) => {
    const write = (some: string[]) => shop.write(Object.fromEntries(some.map((one) => [one, one])))
    write(names.slice(0, 2))
    shop.git('add', '-A')
    write(names.slice(2))
    const entries = await readStatus(shop.repository)
    for (const one of names) shop.remove(one)
    shop.git('read-tree', '--empty')
    expect(entries.map(({ path }) => path).sort()).toEqual(names.toSorted())
  })
})

test("a remote's page is a web address with no login, or none", async () => {
  const pieces = [...'@:/.%\\[] a1', 'https://', 'ssh://', 'file://', 'ssh.', '.git', 'git@', 'js:']
  const check = (remote: string) =>
    expect(webAddress(remote)?.href ?? 'https://none/').toMatch(/^https?:\/\/[^/@]+\//)
  await fuzz(madeOf(pieces, 8), 500, check)
  await fuzzLong(pieces, 10, check)
  expect(['a%:b', 'ssh://a%20/b'].map(webAddress)).toEqual([null, null])
  expect(webAddress('ssh.:other/a')?.hostname).toBe('ssh.')
  expect((await bounded(() => webAddress(stretched('https://a/', '/', 'b'))))?.host).toBe('a')
})
