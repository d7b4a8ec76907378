import { join } from 'node:path'
import { unescape } from 'node:querystring'
import { app, protocol, session, type Session, type WebContents } from 'electron'
import { isInside } from '../projects/paths.ts'

const SCHEME = 'belay'
const FILE_NOT_FOUND = -6

/** Served from its own scheme, so that the policy's 'self' is the app and not the whole disk. */
export const PAGE_URL = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://app`

/** Only the page itself: any other file of the build would be shown without the page's policy. */
export const isOwnUrl = (url: string): boolean => url.split(/[?#]/)[0] === `${PAGE_URL}/index.html`

/** A worker doesn't inherit the policy in the page's tag, but takes that of its own script. */
const WORKER_POLICY = { 'content-security-policy': "default-src 'none'; script-src 'self'" }

/**
 * A second wall, behind the content security policy: Chromium finds no host, not even by its number.
 * A `webRequest` listener would do too, but makes each of the page's own files wait for this thread.
 * Must run before the app is ready.
 */
export function cutOffNetwork(): void {
  const exception = PAGE_URL.startsWith('http') ? `, EXCLUDE ${new URL(PAGE_URL).hostname}` : ''
  app.commandLine.appendSwitch('host-resolver-rules', `MAP * ^NOTFOUND${exception}`)
}

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, codeCache: true }
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }])
}

/** Must run before any window is made. Resolves once the page has asked for its script and styles. */
export function servePage(rendererFolder: string): Promise<void> {
  const asked = Promise.withResolvers<void>()
  // `protocol.handle` would load Node's fetch before the first byte, and pass each file through it.
  protocol.registerFileProtocol(SCHEME, ({ url }, answer) => {
    const path = join(rendererFolder, unescape(new URL(url).pathname))
    const isServed = url.startsWith(`${SCHEME}://app/`) && isInside(rendererFolder, path)
    if (!isServed) answer({ error: FILE_NOT_FOUND })
    else answer(isOwnUrl(url) ? { path } : { path, headers: WORKER_POLICY })
    // The styles are named last.
    if (path.endsWith('.css')) setTimeout(asked.resolve)
  })
  shutOff(session.defaultSession)
  app.on('web-contents-created', (_event, contents) => holdInPlace(contents))
  return asked.promise
}

function shutOff(pageSession: Session): void {
  pageSession.on('will-download', (event) => event.preventDefault())
  pageSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false))
  pageSession.setPermissionCheckHandler(() => false)
  // Chromium would otherwise download a dictionary.
  pageSession.setSpellCheckerLanguages([])
}

function holdInPlace(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  contents.on('will-attach-webview', (event) => event.preventDefault())
  contents.on('will-frame-navigate', (event) => {
    if (!event.isMainFrame || !isOwnUrl(event.url)) event.preventDefault()
  })
}
