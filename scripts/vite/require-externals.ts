import { isBuiltin } from 'node:module'
import type { Plugin } from 'vite'

const IMPORT = /^import (?:(\w+),? )?(?:(\{[^}]*\}) )?from "([^"]+)";$/gm
const REQUIRE =
  'const __load = process.getBuiltinModule("node:module").createRequire(import.meta.url);'

/**
 * To import a built-in or CommonJS module, Node wraps it and reads each export, which loads all that
 * the module had put off. Requiring it instead spares that at every start.
 */
export const requireExternals = (commonJsPackages: string[]): Plugin => ({
  name: 'require-externals',
  apply: 'build',
  renderChunk(code) {
    const required = code.replace(
      IMPORT,
      (line, whole: string | undefined, names: string | undefined, source: string) => {
        if (!isBuiltin(source) && !commonJsPackages.includes(source)) return line
        const bindings = [whole, names?.replaceAll(' as ', ': ')].filter(Boolean)
        return bindings.map((binding) => `const ${binding} = __load("${source}");`).join(' ')
      },
    )
    return required === code ? null : { code: `${REQUIRE} ${required}`, map: null }
  },
})
