import type { Facts, Place } from './facts.ts'

export function warningFor(facts: Facts): string | null {
  switch (facts.type) {
    case 'command':
    case 'confirm':
      return facts.warning
    case 'doubt':
      return facts.problem
    case 'web':
      return facts.address?.local ? 'This address is on your machine or a private network.' : null
    case 'read':
    case 'edit':
      return facts.places.map(placeWarning).find((warning) => warning !== null) ?? null
    default:
      return null
  }
}

function placeWarning({ path, inside, guarded }: Place): string | null {
  if (guarded === 'git') return "This changes Git's own files, which checkpoints don't cover."
  if (guarded === 'instructions')
    return 'This changes the instructions or settings that agents follow.'
  return inside ? null : `${path} is outside the project.`
}
