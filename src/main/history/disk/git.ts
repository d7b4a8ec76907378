import { spawn } from 'node:child_process'
import { devNull } from 'node:os'
import { hasCode } from '../../../shared/errors.ts'

export interface GitResult {
  status: number | null
  stdout: string
  stderr: string
}

interface GitOptions {
  cwd?: string
  env?: NodeJS.ProcessEnv
  input?: string
  signal?: AbortSignal
}

/** The git program, which only ever makes things faster or more exact. */
export class Git {
  readonly env: NodeJS.ProcessEnv

  constructor(env: NodeJS.ProcessEnv) {
    this.env = Object.fromEntries(Object.entries(env).filter(([name]) => !/^GIT_/i.test(name)))
  }

  /** Null if git isn't installed. */
  run(args: string[], { cwd, env, input, signal }: GitOptions = {}): Promise<GitResult | null> {
    return new Promise((resolve, reject) => {
      const child = spawn('git', args, { cwd, env: { ...this.env, ...env }, signal })
      const output = { stdout: '', stderr: '' }
      let failure: Error | undefined
      child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text))
      child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text))
      // Git closes its input when it fails early, and its status then tells why.
      child.stdin.on('error', (error) => (output.stderr += error.message)).end(input)
      child.on('error', (error) => (failure = error))
      child.on('close', (status) => {
        if (!failure) resolve({ status, ...output })
        else if (hasCode(failure, 'ENOENT', 'EACCES')) resolve(null)
        else reject(failure)
      })
    })
  }

  /**
   * Runs in the store, with none of the person's settings. Objects in `borrowFrom` can be read,
   * and since that repository's own settings aren't, nothing is fetched or written there.
   */
  inStore(
    storeDir: string,
    args: string[],
    { borrowFrom, ...options }: GitOptions & { borrowFrom?: string },
  ): Promise<GitResult | null> {
    const env = {
      GIT_DIR: storeDir,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: devNull,
      GIT_NO_LAZY_FETCH: '1',
      // Quoted, because a bare path would be split at a colon.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowFrom && JSON.stringify(borrowFrom),
    }
    return this.run(args, { ...options, cwd: storeDir, env })
  }
}
