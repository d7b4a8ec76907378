import { registerHooks } from 'node:module'
import { fileURLToPath } from 'node:url'

// In a build, `?modulePath` is a bundled worker's path. Here Node runs the source itself.
registerHooks({
  load(url, context, next) {
    if (!url.endsWith('?modulePath')) return next(url, context)
    const source = `export default ${JSON.stringify(fileURLToPath(url))}`
    return { format: 'module', source, shortCircuit: true }
  },
})
