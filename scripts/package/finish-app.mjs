import * as fs from 'node:fs'
import { join } from 'node:path'
import { FuseV1Options as Fuse, FuseVersion } from '@electron/fuses'
import { root } from '../lib/run.mjs'
import { writeNotices } from './notices.mjs'

const FUSES = {
  // The command line, the checkpoint store and the tour's `node` run this way.
  [Fuse.RunAsNode]: true,
  // Off, it also drops NODE_EXTRA_CA_CERTS, which people behind a company's proxy need.
  [Fuse.EnableNodeOptionsEnvironmentVariable]: true,
  // The window has no cookies, and this would open the keyring at every start.
  [Fuse.EnableCookieEncryption]: false,
  [Fuse.EnableNodeCliInspectArguments]: false,
  [Fuse.EnableEmbeddedAsarIntegrityValidation]: true,
  [Fuse.OnlyLoadAppFromAsar]: true,
  [Fuse.GrantFileProtocolExtraPrivileges]: false,
}

/** Where conda-forge's runtime looks for libraries first. Outside conda, others may write there. */
const OUTSIDE_LIBRARY_PATHS = ['$ORIGIN/../../../lib', '$ORIGIN/../GLdispatch']

/**
 * Points those paths at the app's own folder. Slashes keep their length, so nothing else moves.
 * @param {string} folder
 */
function confineLibraryPaths(folder) {
  for (const name of fs.readdirSync(folder).filter((name) => /^[^.]+$|\.so/.test(name))) {
    const file = join(folder, name)
    if (!fs.statSync(file).isFile()) continue
    const bytes = fs.readFileSync(file)
    const fd = fs.openSync(file, 'r+')
    for (const path of OUTSIDE_LIBRARY_PATHS) {
      for (let at = bytes.indexOf(path); at >= 0; at = bytes.indexOf(path, at + 1)) {
        fs.writeSync(fd, '$ORIGIN'.padEnd(path.length, '/'), at)
      }
    }
    fs.closeSync(fd)
  }
}

/**
 * electron-builder's `afterPack`. The fuses are set here, while Electron still has the app's name.
 * @param {import('electron-builder').AfterPackContext} context
 */
export async function finishApp(context) {
  const { appOutDir, electronPlatformName: system, packager } = context
  const resources = packager.getResourcesDir(appOutDir)
  // electron-builder leaves these in a runtime that it didn't download itself.
  fs.rmSync(join(resources, 'default_app.asar'), { force: true })
  fs.rmSync(join(appOutDir, 'version'), { force: true })

  const documents = system === 'darwin' ? resources : appOutDir
  fs.copyFileSync(join(root, 'LICENSE'), join(documents, 'LICENSE.txt'))
  writeNotices(documents)

  await packager.addElectronFuses(context, {
    version: FuseVersion.V1,
    resetAdHocDarwinSignature: system === 'darwin',
    ...FUSES,
  })
  if (system !== 'linux') return
  confineLibraryPaths(appOutDir)
  const launcher = join(appOutDir, 'belay')
  fs.renameSync(launcher, `${launcher}-app`)
  fs.copyFileSync(join(root, 'resources', 'package', 'belay-linux.sh'), launcher)
  fs.chmodSync(launcher, 0o755)
  fs.copyFileSync(join(root, 'resources', 'icon.svg'), join(appOutDir, 'belay.svg'))
}
