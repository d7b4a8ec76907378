import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { BUILD } from './support/belay.ts'
import { expect, test } from './support/test.ts'

test('the page is walled in, and main checks what it sends', async ({ belay, model }) => {
  const page = await belay.open({ 'a.txt': 'a' })
  expect(await page.evaluate('[typeof require, typeof process, Object.keys(belay)]')).toEqual([
    'undefined',
    'undefined',
    ['call', 'subscribe'],
  ])
  const preferences = await belay.app.evaluate(({ BrowserWindow }) =>
    (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true })

  const blocked = await page.evaluate(async (url) => {
    const directives = new Set<string>()
    const all = new Promise((resolve) =>
      document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
        if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort())
      }),
    )
    document.head.append(Object.assign(document.createElement('script'), { text: 'ran = 1' }))
    new Image().src = url
    await fetch(url).catch(String)
    return all
  }, model.url)
  expect(blocked).toEqual(['connect-src', 'img-src', 'script-src-elem'])

  const { projectId } = await belay.thread()
  await expect(belay.call('threads.send', { threadId: 7 })).rejects.toThrow('Bad input')
  await expect(
    belay.call('desktop.openLink', { url: `file://${belay.path('a.txt')}` }),
  ).rejects.toThrow('Only http')
  const outside = { projectId, path: '../../data/belay.db' }
  await expect(belay.call('desktop.openInEditor', outside)).rejects.toThrow(
    'not a file in this project',
  )
  expect(statSync(belay.data).mode & 0o077).toBe(0)
})

test('a bad folder argument is named, and a second start opens its folder here', async ({
  belay,
}) => {
  const page = await belay.launch({ folder: join(belay.home, 'missing') })
  await expect(page.getByText(/missing can't be opened: there is no such folder/)).toBeVisible()

  mkdirSync(join(belay.home, 'docs site'))
  const electron = await belay.app.evaluate(() => process.execPath)
  const args = ['--no-sandbox', join(BUILD, 'main', 'index.js'), 'docs site']
  const second = spawn(electron, args, { cwd: belay.home, env: belay.env, stdio: 'ignore' })
  expect(await once(second, 'exit')).toEqual([0, null])
  await expect(page.getByRole('navigation')).toContainText('docs site')
  await expect(belay.messageBox).toBeVisible()
})
