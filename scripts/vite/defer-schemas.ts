import type { Plugin } from 'vite'

const DEFER = `
function deferredCall(shape) {
  let made
  return { get input() { return (made ??= call(shape())).input } }
}`

/**
 * Making all the contract's schemas would slow every start. In a build, a call's input schema is made
 * when the call is first used. Its output schema, which only types and tests read, is left out.
 */
export const deferSchemas: Plugin = {
  name: 'defer-schemas',
  apply: 'build',
  enforce: 'post',
  transform: {
    filter: { id: /[\\/]src[\\/]shared[\\/]contract[\\/]/, code: /: call\(/ },
    handler(code) {
      const calls = this.parse(code)
        .body.map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
        .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
        .flatMap(({ init }) => (init?.type === 'ObjectExpression' ? init.properties : []))
        .flatMap((field) => (field.type === 'Property' ? field.value : []))
        .flatMap((value) => (value.type === 'CallExpression' ? value : []))
        .filter(({ callee }) => callee.type === 'Identifier' && callee.name === 'call')
      const deferred = calls.reduceRight((text, { start, end, arguments: [shape] }) => {
        const input = text.slice(shape?.start, shape?.end)
        return `${text.slice(0, start)}deferredCall(() => (${input}))${text.slice(end)}`
      }, code)
      return { code: deferred + DEFER, map: null }
    },
  },
}
