import { delimiter } from 'node:path'

export type Environment = Record<string, string>

/** Set by Belay, Electron, Chromium or the system's app launcher, for this app alone. */
const OF_THE_APP = new RegExp(
  '^(ELECTRON_.*|BELAY_.*|NODE_ENV_ELECTRON_VITE|CHROME_DESKTOP|CHROME_CRASHPAD_PIPE_NAME|' +
    'FC_FONTATIONS|GDK_BACKEND|NO_AT_BRIDGE|ORIGINAL_XDG_CURRENT_DESKTOP|MallocNanoZone|' +
    '__CFBundleIdentifier|XPC_SERVICE_NAME|GIO_LAUNCHED_DESKTOP_FILE(_PID)?|DESKTOP_STARTUP_ID|' +
    'XDG_ACTIVATION_TOKEN|APPIMAGE|APPDIR|ARGV0|OWD)$',
)
const OF_ELECTRON_VITE = /^(NODE_ENV|NO_SANDBOX|REMOTE_DEBUGGING_PORT|V8_INSPECTOR_.*|VITE_.*)$/
/** npm writes its own in lower case, so the person's NPM_TOKEN and NPM_CONFIG_* stay. */
const OF_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR|PNPM_SCRIPT_SRC_DIR)$/
const NPM_FOLDER = /[\\/](node_modules[\\/]\.bin|node-gyp-bin)[\\/]?$/
/** These describe one process's place, and are wrong for any other. */
const OF_A_SHELL = /^(_|PWD|OLDPWD|SHLVL)$/

/** `given`, as it was before Belay and whatever started it added to it. */
export function withoutOwnVariables(given: NodeJS.ProcessEnv): Environment {
  const startedByNpm = given.npm_execpath !== undefined || given.npm_lifecycle_event !== undefined
  const patterns = [OF_THE_APP, OF_A_SHELL]
  if (startedByNpm) patterns.push(OF_NPM)
  if (given.NODE_ENV_ELECTRON_VITE !== undefined) patterns.push(OF_ELECTRON_VITE)

  const env: Environment = {}
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || patterns.some((pattern) => pattern.test(name))) continue
    // Windows spells it Path, and a plain object is not case-blind as process.env is there.
    env[process.platform === 'win32' && /^path$/i.test(name) ? 'PATH' : name] = value
  }

  if (given.ORIGINAL_XDG_CURRENT_DESKTOP) {
    env.XDG_CURRENT_DESKTOP = given.ORIGINAL_XDG_CURRENT_DESKTOP
  }
  // Chromium's stand-in where there is no session bus.
  if (env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete env.DBUS_SESSION_BUS_ADDRESS
  if (startedByNpm) {
    // npm's stand-in where no editor is set.
    if (env.EDITOR === 'vi' || env.EDITOR?.endsWith('notepad.exe')) delete env.EDITOR
    const folders = env.PATH?.split(delimiter).filter((folder) => !NPM_FOLDER.test(folder))
    if (folders) env.PATH = folders.join(delimiter)
  }
  return env
}

/** What a profile set, short of what only described the shell that ran it. */
export function profileVariables(shell: Environment): Environment {
  const unwanted = /^(ELECTRON_.*|BELAY_.*)$/
  return Object.fromEntries(
    Object.entries(shell).filter(([name]) => !unwanted.test(name) && !OF_A_SHELL.test(name)),
  )
}
