import { homedir } from 'node:os'

export const homeOf = (env: Record<string, string>): string =>
  env.HOME ?? env.USERPROFILE ?? homedir()
