// What lies beside the database.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const reserveOf = (file: string): string => `${file}-reserve`

/** Left by whoever meets a bad page, so that the next start checks the whole file. */
export const damageMarkOf = (file: string): string => `${file}-damaged`

export const isMarkedDamaged = (file: string): boolean => existsSync(damageMarkOf(file))

export const copiesFolderOf = (file: string): string => join(dirname(file), 'backups')

export const asideFolderOf = (file: string): string => join(dirname(file), 'set-aside')

export const storesFolderOf = (file: string): string => join(dirname(file), 'checkpoints')
