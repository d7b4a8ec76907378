import { parse as parseYaml } from 'yaml'

type Fields = Record<string, unknown>

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {})
const listOf = (value: unknown): unknown[] => [value ?? []].flat()
const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

function parseObject(text: string): Fields {
  const parsed: unknown = text.trim() === '' ? {} : JSON.parse(text)
  if (!isFields(parsed)) throw new Error('it holds no JSON object')
  return parsed
}

/** Settings that name a program. New ones tend to end in the same ways. */
const RUNS_A_PROGRAM = /(Helper|Refresh|Export|Wrapper|Commands?|[sS]tatusLine)$|^fileSuggestion$/
const LOADS_OR_REDIRECTS =
  /^(extraKnownMarketplaces|additionalMarketplaces|(prepend|append)Plugins|pluginRedirects|sshConfigs|forceLoginGatewayUrl|inferenceIdpOidc|downloadsMirrorUrl)$/

/** Each of these three gives a short phrase for each thing found, and throws if it can't parse. */
export function inSettings(text: string): string[] {
  return Object.entries(parseObject(text)).flatMap(([key, value]) => {
    if (isEmpty(value)) return []
    if (key === 'hooks') return hooks(value)
    if (key === 'permissions') return permissions(fieldsOf(value))
    if (key === 'mcpServers' || key === 'managedMcpServers') return servers(value)
    if (key === 'env') return Object.entries(fieldsOf(value)).map(variable)
    if (key === 'enabledPlugins') {
      const enabled = Object.entries(fieldsOf(value)).filter(([, on]) => on !== false)
      return enabled.map(([name]) => `enables the plugin ${name}`)
    }
    if (key === 'sandbox') return commandsIn(value).map((command) => `sandbox runs ${command}`)
    if (RUNS_A_PROGRAM.test(key) && value !== true) return [`${key} runs ${commandOf(value)}`]
    return LOADS_OR_REDIRECTS.test(key) ? [`sets ${key} to ${show(value)}`] : []
  })
}

export function inMcpConfig(text: string): string[] {
  const config = parseObject(text)
  return servers(config.mcpServers ?? config)
}

/** An agent, a skill or a slash command. */
export function inMarkdown(text: string): string[] {
  const inline = [...text.matchAll(/(?<=^|\s)!`([^`]+)`|```!\s*\n?([^]*?)```/g)]
  const commands = inline.map((match) => `runs ${(match[1] ?? match[2] ?? '').trim()} when used`)
  const header = /^\s*---\s*\n([^]*?)(?:\n---|$)/.exec(text)?.[1] ?? ''
  // Descriptions are often not strict YAML, and Claude Code forgives that. A key can hide in escapes.
  if (!/hooks|mcpServers|allowed-?tools|permissionMode|\\[xuU\n]/i.test(header)) return commands
  const fields = fieldsOf(parseYaml(header, { logLevel: 'error', merge: true }))
  return [
    ...hooks(fields.hooks),
    ...listOf(fields.mcpServers).flatMap(servers),
    ...permissions({ allow: fields['allowed-tools'], defaultMode: fields.permissionMode }),
    ...commands,
  ]
}

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0)
}

function hooks(events: unknown): string[] {
  if (!isFields(events)) return isEmpty(events) ? [] : [`hooks: ${show(events)}`]
  return Object.entries(events).flatMap(([event, groups]) =>
    listOf(groups)
      .flatMap((group) => listOf(fieldsOf(group).hooks ?? group))
      .map((hook) => `${event} hook ${action(hook)}`),
  )
}

function servers(byName: unknown): string[] {
  const entries = Object.entries(fieldsOf(byName)).filter(([, server]) => isFields(server))
  return entries.map(([name, server]) => `MCP server ${name} ${action(server)}`)
}

function action(entry: unknown): string {
  const { command, url, headersHelper } = fieldsOf(entry)
  if (command !== undefined || url === undefined) return `runs ${commandOf(entry)}`
  return `calls ${show(url)}${headersHelper ? ` and runs ${show(headersHelper)}` : ''}`
}

function commandOf(entry: unknown): string {
  const { command, path, prompt, args } = fieldsOf(entry)
  return [command ?? path ?? prompt ?? entry, ...listOf(args)].map(show).join(' ')
}

/** The programs named anywhere in a group of settings. */
function commandsIn(settings: unknown): string[] {
  return Object.entries(fieldsOf(settings)).flatMap(([key, value]) =>
    /^command$|Path$/.test(key) ? [show(value)] : commandsIn(value),
  )
}

function permissions({ allow, defaultMode, additionalDirectories }: Fields): string[] {
  const lenient = listOf(defaultMode).filter((mode) => !/^(default|plan|dontAsk)$/.test(show(mode)))
  return [
    ...listOf(allow).map((rule) => `allows ${show(rule)} without asking`),
    ...lenient.map((mode) => `sets the permission mode to ${show(mode)}`),
    ...listOf(additionalDirectories).map((path) => `gives access to ${show(path)}`),
  ]
}

/** Any variable can matter: NODE_OPTIONS runs code, and a proxy sees the key. */
function variable([name, value]: [string, unknown]): string {
  return /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? `sets ${name}` : `sets ${name}=${show(value)}`
}
