import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { extractFile, listPackage } from '@electron/asar'
import { flipFuses, FuseV1Options as Fuse, FuseVersion, getCurrentFuseWire } from '@electron/fuses'
import { expect } from '@playwright/test'
import { BUILD } from './belay.ts'

export const run = promisify(execFile)

const below = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => `/${file}`)
const above = (folder: string): string[] =>
  dirname(folder) === folder ? [] : [dirname(folder), ...above(dirname(folder))]

/** The unpacked Linux app, made from the build under test. */
export class Package {
  readonly folder: string
  readonly launcher: string
  readonly program: string
  readonly archive: string

  private constructor(folder: string) {
    this.folder = folder
    this.launcher = join(folder, 'belay')
    this.program = join(folder, 'belay-app')
    this.archive = join(folder, 'resources', 'app.asar')
  }

  static async make(output: string) {
    const args = ['scripts/package.mjs', 'dir', '--from', BUILD, '--to', output]
    const { stdout } = await run(process.execPath, args)
    const folder = stdout.split('Made:')[1]!.trim()
    // Node would find there whatever the package lacks.
    expect(above(folder).filter((place) => existsSync(join(place, 'node_modules')))).toEqual([])
    return new Package(folder)
  }

  /** Playwright drives an app through Node's inspector, which a package has switched off. */
  async allowInspector() {
    const version = FuseVersion.V1
    await flipFuses(this.program, { version, [Fuse.EnableNodeCliInspectArguments]: true })
  }
}

/** Most libraries load only when a feature is first used, so a tour would miss a lost one. */
async function checkLibrariesLoad(app: Package, files: string[]) {
  const code = files
    .filter((file) => /^\/out\/main\/.*\.js$/.test(file))
    .map((file) => extractFile(app.archive, file.slice(1)).toString())
  const imports = code
    .join('\n')
    .matchAll(/(?:^import (?:.* from )?|\bimport\(|\.url\)\()"([\w@][^" ]*)"/gm)
  const names = new Set([...imports].map(([, name]) => name))
  names.delete('electron')
  expect([...names]).toEqual(
    expect.arrayContaining(['isomorphic-git', 'grammy/web', 'html-to-text']),
  )
  const from = pathToFileURL(join(app.archive, 'package.json')).href
  const script = `for (const name of ${JSON.stringify([...names])})
    await import(import.meta.resolve(name, ${JSON.stringify(from)}))`
  const flags = ['--experimental-import-meta-resolve', '--input-type=module']
  await run(app.program, [...flags, '-e', script], { env: { ELECTRON_RUN_AS_NODE: '1' } })
}

export async function checkContents(app: Package) {
  const packed = listPackage(app.archive, { isPack: false })
  const built = ['main', 'preload', 'renderer'].flatMap((part) =>
    below(join(BUILD, part)).map((file) => `/out/${part}${file}`),
  )
  expect(built.filter((file) => !packed.includes(file))).toEqual([])
  expect(packed.filter((file) => /^\/[^/]+$/.test(file)).sort()).toEqual(
    ['bin', 'node_modules', 'out', 'package.json'].map((name) => `/${name}`),
  )
  const unwanted =
    /\.([cm]?tsx?|map|md|cc?|h|exe|dll)$|\.(test|spec)\.|\/(tests?|testing|claude)$|claude-agent-sdk-|default_app/
  expect([...packed, ...below(app.folder)].filter((file) => unwanted.test(file))).toEqual([])
  expect(packed.filter((file) => file.endsWith('.node')).sort()).toEqual([
    `/node_modules/better-sqlite3/prebuilds/linux-${process.arch}.node`,
    '/node_modules/node-pty/build/Release/pty.node',
  ])
  await checkLibrariesLoad(app, packed)

  const notices = readFileSync(join(app.folder, 'THIRD-PARTY-NOTICES.txt'), 'utf8')
  const shipped = packed.flatMap(
    (file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)\/package\.json$/.exec(file)?.[1] ?? [],
  )
  const inlined = ['react', 'shiki', '@fontsource-variable/inter']
  expect([...shipped, ...inlined].filter((name) => !notices.includes(`=\n${name} `))).toEqual([])
  expect(notices).toContain('hcl.json')

  expect(readFileSync(app.program).includes('$ORIGIN/..')).toBe(false)
  const [off, on] = [...'01'].map((digit) => digit.charCodeAt(0))
  expect(await getCurrentFuseWire(app.program)).toMatchObject({
    [Fuse.RunAsNode]: on,
    [Fuse.EnableNodeCliInspectArguments]: off,
    [Fuse.OnlyLoadAppFromAsar]: on,
    [Fuse.GrantFileProtocolExtraPrivileges]: off,
  })
}
