import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { build, Platform } from 'electron-builder'
import { create } from 'tar'
import { electronPackage } from '../../bin/electron-path.mjs'
import { electronVersion } from '../lib/electron-runtime.mjs'
import { root, StepError } from '../lib/run.mjs'
import { finishApp } from './finish-app.mjs'
import { stage } from './stage.mjs'

const { version, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

/**
 * electron-builder's own tar.gz target downloads 7-Zip.
 * @param {string} unpacked
 */
async function archive(unpacked) {
  const name = `belay-${version}-${Platform.current().buildConfigurationKey}-${process.arch}`
  const file = join(dirname(unpacked), `${name}.tar.gz`)
  await create({ file, cwd: unpacked, prefix: name, gzip: true, portable: true }, ['.'])
  return file
}

/**
 * Packages a build for this system, and gives the paths of what it made.
 * @param {{ targets: string[], built: string, output: string, electron: string, homepage?: string }} options
 */
export async function make({ targets, built, output, electron, homepage }) {
  const runtime = electronVersion(electron)
  if (runtime !== devDependencies.electron) {
    console.log(
      `This package has Electron ${runtime}. A release needs ${devDependencies.electron}.`,
    )
  }
  mkdirSync(join(root, '.cache'), { recursive: true })
  const app = mkdtempSync(join(root, '.cache', 'staged-'))
  try {
    await stage(built, app)
    let unpacked = ''
    const installers = await build({
      projectDir: root,
      publish: 'never',
      targets: Platform.current().createTarget([
        'dir',
        ...targets.filter((one) => one !== 'tar.gz'),
      ]),
      config: {
        directories: { app, output },
        electronDist: join(electronPackage(), 'dist'),
        electronVersion: runtime,
        extraMetadata: homepage ? { homepage } : {},
        // False says that node_modules is ready as it is. Both native modules use Node-API.
        beforeBuild: () => Promise.resolve(false),
        afterPack: (context) => {
          unpacked = context.appOutDir
          return finishApp(context)
        },
      },
    }).catch((error) => {
      throw new StepError(`electron-builder failed: ${error.message}`)
    })
    return [
      unpacked,
      ...installers,
      ...(targets.includes('tar.gz') ? [await archive(unpacked)] : []),
    ]
  } finally {
    rmSync(app, { recursive: true, force: true })
  }
}
