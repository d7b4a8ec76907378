import type { Plugin } from 'vite'

const PURE = '/*#__PURE__*/(() => ('

/**
 * Shared modules keep plain functions and constants beside their zod schemas. A bundler can't tell
 * that making a schema has no side effect, so one such import would bring them all, and zod too.
 */
export const dropUnusedSchemas: Plugin = {
  name: 'drop-unused-schemas',
  apply: 'build',
  enforce: 'post',
  transform: {
    filter: { id: /[\\/]src[\\/]shared[\\/]/, code: 'zod' },
    handler(code) {
      const calls = this.parse(code)
        .body.map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
        .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
        .flatMap(({ init }) =>
          init && !init.type.includes('Function') && init.type !== 'Literal' ? init : [],
        )
      const marked = calls.reduceRight(
        (text, { start, end }) =>
          `${text.slice(0, start)}${PURE}${text.slice(start, end)}))()${text.slice(end)}`,
        code,
      )
      // Lines stay where they were.
      return { code: marked, map: null }
    },
  },
}
