import { hash, randomBytes } from 'node:crypto'

/** The prefix lets a person, and a secret scanner, tell what it is. */
export const newToken = (prefix: string): string =>
  `${prefix}_${randomBytes(32).toString('base64url')}`

/** A token is 256 random bits, so a fast hash is as good as a slow one. */
export const hashOf = (token: string): string => hash('sha256', token)
