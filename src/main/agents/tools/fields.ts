// Tool inputs come from the model and results from any version of an agent, so no shape is assumed.

export function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null
    ? (value as Record<string, unknown>)[name]
    : undefined
}

export function text(value: unknown, name: string): string {
  const found = field(value, name)
  return typeof found === 'string' ? found : ''
}

const DECIMAL = /^\s*-?\d{1,15}(\.\d+)?\s*$/

/** Models, proxies and tools that rewrite JSON all put numbers in quotes at times. */
export function number(value: unknown, name: string): number | undefined {
  const found = field(value, name)
  if (typeof found === 'string') return DECIMAL.test(found) ? Number(found) : undefined
  return typeof found === 'number' && Math.abs(found) <= Number.MAX_SAFE_INTEGER ? found : undefined
}

export function list(value: unknown, name: string): unknown[] {
  const found = field(value, name)
  return Array.isArray(found) ? found : []
}

/** `String` throws for an object that has a field named `toString`. */
export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '')

/** The text of a message's or a result's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : ''
  return content.map((block) => text(block, 'text') || `[${text(block, 'type')}]`).join('\n')
}

/** The first of these fields, named between spaces, that holds some text. */
export function firstText(value: unknown, names: string): string {
  for (const name of names.split(' ')) {
    const found = text(value, name)
    if (found) return found
  }
  return ''
}
