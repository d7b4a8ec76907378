import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol, session } from 'electron'
import { isInside } from '../projects/paths.ts'

const SCHEME = 'belay'

/** Served from its own scheme, so that the policy's 'self' is the app and not the whole disk. */
export const PAGE_URL = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://app`

export const isOwnUrl = (url: string): boolean => url.startsWith(`${PAGE_URL}/`)

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, codeCache: true }
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }])
}

export function servePage(rendererFolder: string): void {
  protocol.handle(SCHEME, ({ url }) => {
    const file = join(rendererFolder, decodeURIComponent(new URL(url).pathname))
    if (!isInside(rendererFolder, file)) return new Response(null, { status: 404 })
    return net.fetch(pathToFileURL(file).href)
  })
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false))
  defaultSession.setPermissionCheckHandler(() => false)
  // Chromium would otherwise download a dictionary.
  defaultSession.setSpellCheckerLanguages([])
}
