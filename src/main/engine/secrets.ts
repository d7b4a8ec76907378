import type { SecretName } from '../../shared/agents.ts'
import type { KeyStatus } from '../../shared/contract/agents.ts'
import { messageOf } from '../../shared/errors.ts'
import { keepOutOfLog } from '../log/redact.ts'
import type { Store } from '../store/index.ts'

/** The system's keychain, which only a window can reach. Any use of it may prompt the person. */
export interface Keychain {
  available(): boolean
  encrypt(text: string): Buffer
  decrypt(sealed: Buffer): string
}

export interface Secrets {
  /** Throws, saying what to do, if a window can't unlock the key that is stored. */
  get(name: SecretName): string | null
  set(name: SecretName, key: string): void
  remove(name: SecretName): void
  status(name: SecretName): KeyStatus
}

const LOCKED =
  "The saved key can't be read, because the system's keychain is locked or missing. Unlock it and restart Belay, or enter the key again in Settings."
const UNREADABLE =
  'The saved key can no longer be decrypted: the keychain has changed since it was saved. Enter it again in Settings.'

function checked(typed: string): string {
  const key = typed.trim()
  if (!key) throw new Error('The key is empty.')
  // It goes in a header, and the error for a bad header would quote it.
  if (/[^!-~]/.test(key)) {
    throw new Error('The key has a space or a character that no key has. Copy it again.')
  }
  return key
}

export function createSecrets(store: Store, keychain: Keychain | undefined): Secrets {
  const inMemory = new Map<SecretName, string>()
  const sealedOf = (name: SecretName): Buffer | null => {
    const sealed = store.settings.recall(`secret:${name}`)
    return typeof sealed === 'string' ? Buffer.from(sealed, 'base64') : null
  }

  function get(name: SecretName): string | null {
    const sealed = sealedOf(name)
    if (!sealed || !keychain) return inMemory.get(name) ?? null
    if (!keychain.available()) throw new Error(LOCKED)
    try {
      const key = keychain.decrypt(sealed)
      keepOutOfLog(key)
      return key
    } catch (cause) {
      throw new Error(UNREADABLE, { cause })
    }
  }

  function remove(name: SecretName): void {
    store.settings.remember(`secret:${name}`, null)
    inMemory.delete(name)
  }

  return {
    get,
    remove,
    set(name, typed) {
      const key = checked(typed)
      keepOutOfLog(key)
      if (keychain?.available()) {
        store.settings.remember(`secret:${name}`, keychain.encrypt(key).toString('base64'))
        inMemory.delete(name)
      } else {
        // The key that this one replaces must not come back after a restart.
        remove(name)
        inMemory.set(name, key)
      }
    },
    status(name) {
      const kept = sealedOf(name) ? 'keychain' : inMemory.has(name) ? 'memory' : 'nowhere'
      const hasKeychain = keychain?.available() ?? false
      try {
        get(name)
        return { kept, hasKeychain, problem: null }
      } catch (error) {
        return { kept, hasKeychain, problem: messageOf(error) }
      }
    },
  }
}
