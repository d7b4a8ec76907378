import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { _electron, expect, type ElectronApplication, type Page } from '@playwright/test'
import { agentEnvironment } from '../../src/main/testing/agent-environment.ts'
import type { AgentKit } from '../../src/main/testing/agent-kit.ts'
import { commitAll, writeFiles, type Files } from '../../src/main/testing/repository.ts'
import type { ScriptedModel } from '../../src/main/testing/scripted-model.ts'
import { actInMain, lookInMain } from './main-process.ts'

export const BUILD = resolve(process.env.E2E_BUILD ?? 'out')

interface LaunchOptions {
  /** The app's argument. Null gives none; the default is the project. */
  folder?: string | null
  env?: Record<string, string>
  /** A package's launcher, in place of the build. */
  packaged?: string
}

/** The real app, with a home, a data folder and a project of its own. */
export class Belay {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-e2e-')))
  readonly home = join(this.root, 'home')
  readonly data = join(this.root, 'data')
  readonly project = join(this.home, 'shop')
  readonly pageErrors: Error[] = []
  readonly model: ScriptedModel
  app!: ElectronApplication
  page!: Page
  log = ''
  #running = false

  constructor(model: ScriptedModel) {
    this.model = model
    mkdirSync(this.project, { recursive: true })
  }

  get env(): Record<string, string> {
    const { DISPLAY = '', XAUTHORITY = '' } = process.env
    return {
      ...agentEnvironment(this.home, this.model.url),
      ...{ DISPLAY, XAUTHORITY, BELAY_HOME: this.data },
      // No session bus, unless a test starts its own.
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    }
  }

  path = (file: string) => join(this.project, file)
  read = (file: string) => readFileSync(this.path(file), 'utf8')
  write = (files: Files) => writeFiles(this.project, files)

  /** Makes the project a repository with these files committed, and opens it. */
  async open(files: Files = {}, options: LaunchOptions = {}) {
    this.write(files)
    commitAll(this.project)
    await this.launch(options)
    await expect(this.messageBox).toBeVisible()
    return this.page
  }

  /** The same, with another agent installed and chosen for the first thread. */
  async openWith(kit: AgentKit, files: Files = {}) {
    // Reading this makes the home.
    const { HOME } = this.env
    const { env, settings = {} } = await kit.prepare(HOME!, this.model.url)
    await this.open(files, { env })
    await this.call('settings.update', { patch: settings })
    await this.choose({})
    await this.call('threads.setAgent', {
      threadId: (await this.thread()).id,
      agentId: kit.agentId,
    })
    return this.page
  }

  async launch({ folder = this.project, env, packaged }: LaunchOptions = {}) {
    this.app = await _electron.launch({
      executablePath: packaged,
      args: [...(packaged ? [] : [join(BUILD, 'main', 'index.js')]), ...(folder ? [folder] : [])],
      env: { ...this.env, ...env },
      colorScheme: null,
    })
    this.#running = true
    this.app.process().stderr?.on('data', (text) => (this.log += text))
    this.page = await this.app.firstWindow()
    this.page.setDefaultTimeout(30_000)
    this.page.on('pageerror', (error) => this.pageErrors.push(error))
    return this.page
  }

  async quit() {
    if (!this.#running) return
    this.#running = false
    // On a Mac any quit asks about running turns, unless the system is shutting down.
    if (process.platform === 'darwin') {
      await this.app.evaluate(({ powerMonitor }) => void powerMonitor.emit('shutdown'))
    }
    await this.app.close()
  }

  async kill() {
    this.#running = false
    const exited = once(this.app.process(), 'exit')
    process.kill(await lookInMain(() => this.app.evaluate(() => process.pid)), 'SIGKILL')
    await exited
  }

  get messageBox() {
    return this.page.getByLabel('Message', { exact: true })
  }

  async send(text: string) {
    await this.messageBox.fill(text)
    await this.messageBox.press('Enter')
    await expect(this.messageBox).toHaveValue('')
  }

  /** Calls the contract from the page, to set things up or to look behind the window. */
  async call(name: string, input: object = {}): Promise<any> {
    const reply = await this.page.evaluate(
      ([name, input]) => (globalThis as any).belay.call(name, input),
      [name, input] as const,
    )
    if (!reply.ok) throw new Error(reply.message)
    return reply.value
  }

  /** The thread on screen, as the sidebar knows it. */
  async thread() {
    const { threadId } = await this.call('desktop.landing')
    const { threads } = await this.call('workspace.load')
    return threads.find((thread: any) => thread.id === threadId)
  }

  async choose(patch: object) {
    await expect.poll(() => this.thread()).toBeTruthy()
    await this.call('threads.choose', { threadId: (await this.thread()).id, patch })
  }

  /** Waits until the thread on screen has nothing running, waiting or queued. */
  async idle() {
    await expect.poll(async () => (await this.thread())?.status).toMatch(/idle|failed/)
  }

  /** Sends a message, and waits for its turn to end. */
  async turn(text: string) {
    await this.send(text)
    const lastTurn = async () => {
      const page = await this.call('items.page', { threadId: (await this.thread()).id, limit: 500 })
      const from = page.items.findLastIndex((item: any) => item.type === 'user')
      return page.items[from]?.text === text && page.items.slice(from).map((item: any) => item.type)
    }
    await expect.poll(lastTurn).toEqual(expect.arrayContaining(['turn-end']))
  }

  async setTheme(theme: 'light' | 'dark') {
    await this.call('settings.update', { patch: { theme } })
    const matches = `matchMedia('(prefers-color-scheme: ${theme})').matches`
    await expect.poll(() => this.page.evaluate(matches)).toBe(true)
  }

  async resize(width: number, height: number) {
    await actInMain(
      this.app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setContentSize(...size),
        [width, height] as [number, number],
      ),
    )
    await expect.poll(() => this.page.evaluate('innerWidth')).toBe(width)
  }

  async dispose() {
    await this.quit()
    // Chromium's helpers write on for a moment, and Node 20's `rmSync` never looks for new files.
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 })
  }
}
