import { once } from 'node:events'
import { resolve } from 'node:path'
import { exposureWarning } from '../../../shared/exposure.ts'
import { remoteSettings, service, type RemoteSettings } from '../../../shared/remote.ts'
import { startLoggedEngine } from '../../log/logged-engine.ts'
import { UsageError } from '../errors.ts'
import type { Invocation, Result } from '../types.ts'

function overridesOf(options: Invocation['options']): Partial<RemoteSettings> {
  const read = <Value>(
    name: string,
    schema: { safeParse(value: unknown): { data?: Value } },
    expected: string,
    convert: (typed: string) => unknown = String,
  ): Value | undefined => {
    if (options[name] === undefined) return undefined
    const { data } = schema.safeParse(convert(String(options[name])))
    if (data === undefined)
      throw new UsageError(`--${name} must be ${expected}, not "${options[name]}".`)
    return data
  }
  const list = (typed: string): string[] => typed.split(',').map((word) => word.trim())
  const { shape } = remoteSettings
  const { cert, 'cert-key': key } = options
  if (Boolean(cert) !== Boolean(key)) throw new UsageError('--cert and --cert-key go together.')
  const given = {
    services:
      read('only', shape.services, `some of ${service.options.join(',')}`, list) ?? service.options,
    port: read('port', shape.port, 'a number from 0 to 65535', Number),
    host: read('host', shape.host, 'an IP address', (typed) =>
      typed === 'localhost' ? '127.0.0.1' : typed,
    ),
    names: read('name', shape.names, 'host names', list),
    tls: cert && { certificate: resolve(String(cert)), key: resolve(String(key)) },
  }
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined))
}

export async function run(invocation: Invocation): Promise<Result> {
  const { folder, dataFolder, options, terminal, signal } = invocation
  const overrides = overridesOf(options)
  // It has done its job, and would turn any Electron app that a child starts into Node.
  delete process.env.ELECTRON_RUN_AS_NODE
  const engine = await startLoggedEngine({ kind: 'server', dataFolder, env: process.env, signal })
  try {
    const { settings } = await engine.handlers['remote.status']({})
    const warning = exposureWarning({ ...settings, ...overrides })
    // The stored settings were agreed to when they were made.
    if (warning && warning !== exposureWarning(settings) && !options.insecure) {
      throw new Error(
        `${warning} Give --cert and --cert-key, or --insecure on a network that you trust.`,
      )
    }
    if (options.directory) await engine.handlers['projects.open']({ folder })
    const { urls, settings: serving } = await engine.serve(overrides)
    engine.events.subscribe(
      ({ name, payload }) => name === 'problem' && terminal.warn(payload.message),
    )
    process.on('unhandledRejection', (error) => engine.events.report('Something went wrong', error))
    engine.startUpkeep()
    const interrupted = signal.aborted ? Promise.resolve() : once(signal, 'abort')
    const hintFor = {
      mcp: `MCP is at ${urls[0]}/mcp, for a key from "belay key create".`,
      gateway: `OpenAI's API is at ${urls[0]}/v1, for a key with full access. Its runs are in Full mode, so nothing asks first.`,
      web: 'Run "belay pair" to use it from a browser.',
    }
    return {
      json: { url: urls[0], urls },
      lines: [
        `Belay is at ${urls.join(' and ')}`,
        ...serving.services.map((name) => hintFor[name]),
        'Ctrl+C stops it.',
      ],
      warnings: [...engine.recovered.splice(0), ...(warning ? [warning] : [])],
      running: interrupted.then(() => engine.close()),
    }
  } catch (error) {
    await engine.close()
    throw error
  }
}
