import type { Plugin } from 'vite'

/**
 * V8 compiles a function when it is first called, and caches only what has run by the end of a script.
 * This hint has it compile the page's first script whole, so that later starts find it all cached.
 */
export const compileEagerly: Plugin = {
  name: 'compile-eagerly',
  apply: 'build',
  generateBundle: {
    // The hint must be the first line, and Vite adds one of its own late.
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === 'chunk' && file.isEntry) {
          file.code = `//# allFunctionsCalledOnLoad\n${file.code}`
        }
      }
    },
  },
}
