import type { Plugin, Rolldown } from 'vite'

/** The modules that are loaded whenever this one is. A worker's build has none of these. */
function loadedWith(build: Rolldown.PluginContext, path: string): Set<string> {
  const isRoot = (id: string): boolean => id.replaceAll('\\', '/').endsWith(`/src/main/${path}`)
  const found = new Set([...build.getModuleIds()].filter(isRoot))
  for (const id of found) build.getModuleInfo(id)?.importedIds.forEach((one) => found.add(one))
  return found
}

/**
 * Left alone, the bundler cuts the engine into thirty files, and each costs every start a little.
 * This makes two of them, since the command line and the window's first steps must not load it all.
 */
export function engineChunks(): Plugin {
  const chunks = new Map<string, string>()
  const group = { debugName: 'engine', name: (id: string) => chunks.get(id) ?? null }
  return {
    name: 'engine-chunks',
    apply: 'build',
    buildEnd() {
      const [ofWindow, ofCommands] = [
        loadedWith(this, 'index.ts'),
        loadedWith(this, 'cli/index.ts'),
      ]
      for (const id of loadedWith(this, 'engine/owner.ts')) {
        if (!ofWindow.has(id)) chunks.set(id, ofCommands.has(id) ? 'common' : 'engine')
      }
    },
    outputOptions: (options) => ({
      ...options,
      codeSplitting: { includeDependenciesRecursively: false, groups: [group] },
    }),
  }
}
