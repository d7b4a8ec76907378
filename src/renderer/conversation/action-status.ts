import type { ActionItem } from '../../shared/items.ts'

export interface ActionStatus {
  label: string
  tone: 'good' | 'bad' | 'waiting' | 'busy' | 'quiet'
}

/** An action's status in words. It comes from the tool's answer alone. */
export function statusOf({
  status,
  exitCode,
}: Pick<ActionItem, 'status' | 'exitCode'>): ActionStatus {
  switch (status) {
    case 'pending':
      return { label: 'about to run', tone: 'busy' }
    case 'running':
      return { label: 'running', tone: 'busy' }
    case 'waiting':
      return { label: 'awaiting reply', tone: 'waiting' }
    case 'denied':
    case 'stopped':
      return { label: status, tone: 'quiet' }
    case 'done':
    case 'error':
      if (exitCode) return { label: `exit code ${exitCode}`, tone: 'bad' }
      if (status === 'error') return { label: 'error', tone: 'bad' }
      return { label: exitCode === 0 ? 'exit code 0' : 'done', tone: 'good' }
  }
}
