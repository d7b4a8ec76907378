import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { GroupName, Selection } from '../../../shared/changes.ts'
import { commitAll, git, writeFiles, type Files } from '../../testing/repository.ts'
import { tempFolder } from '../../testing/temp.ts'
import { findRepository, type Repository } from '../git/repository.ts'
import { diffOf, listUncommitted } from '../repository-changes.ts'
import { PERSON, summarise } from './samples.ts'

/** A real repository, with a home of its own. */
export class Checkout {
  readonly home = tempFolder({ '.gitconfig': PERSON })
  readonly env: Record<string, string> = {
    PATH: process.env.PATH!,
    HOME: this.home,
    GIT_CONFIG_NOSYSTEM: '1',
  }
  readonly root = tempFolder()
  repository!: Repository

  /** With null, nothing is committed. */
  static async of(files: Files | null) {
    const checkout = new Checkout()
    checkout.write(files ?? {})
    if (files) commitAll(checkout.root)
    else checkout.git('init', '-q', '-b', 'main')
    return checkout.open('')
  }

  async open(folder: string) {
    this.repository = (await findRepository(
      folder.startsWith('/') ? folder : this.path(folder),
      this.env,
    ))!
    return this
  }

  path = (file: string) => join(this.root, file)
  git = (...args: string[]) => git(this.root, ...args)
  write = (files: Files) => writeFiles(this.root, files)
  remove = (file: string) => rmSync(this.path(file), { recursive: true })

  commit(files: Files, message = 'More') {
    this.write(files)
    this.git('add', '-A')
    this.git('commit', '-q', '-m', message)
  }

  /** Adds a bare repository as a remote, and returns its folder. */
  addRemote(name = 'origin') {
    const remote = tempFolder()
    git(remote, 'init', '-q', '--bare', '-b', 'main')
    this.git('remote', 'add', name, remote)
    return remote
  }

  groups = () => listUncommitted(this.repository, {})
  summary = async () => summarise(await this.groups())
  group = async (name: GroupName) => (await this.groups()).find((group) => group.name === name)!
  row = async (group: GroupName, path: string) =>
    (await this.group(group)).files.find((file) => file.path === path)!

  async diff(group: 'staged' | 'unstaged' | 'conflicted', path: string) {
    return (await diffOf(this.repository, group, await this.row(group, path)))!
  }

  async all(group: GroupName): Promise<Selection> {
    return { type: 'group', version: (await this.group(group)).version }
  }

  async file(group: GroupName, path: string): Promise<Selection> {
    return { type: 'file', ...(await this.row(group, path)) }
  }

  async hunk(group: 'staged' | 'unstaged', path: string, index: number): Promise<Selection> {
    const row = await this.row(group, path)
    const { hunkIds } = (await diffOf(this.repository, group, row))!
    return { type: 'hunk', ...row, hunkId: hunkIds[index]! }
  }
}
