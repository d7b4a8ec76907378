import { create } from 'zustand'
import { formatCount } from '../../shared/format.ts'
import type { WorkProgress } from '../../shared/history.ts'
import { call, on } from '../bridge.ts'
import { attempt } from '../ui/toasts.ts'

/** The work that has gone on long enough to be shown. */
export const useWorks = create<{ works: WorkProgress[] }>(() => ({ works: [] }))

on('history.progress', (work) =>
  useWorks.setState(({ works }) => ({
    works: works.some(({ workId }) => workId === work.workId)
      ? works.map((known) => (known.workId === work.workId ? work : known))
      : [...works, work],
  })),
)
on('history.workEnded', (ended) =>
  useWorks.setState(({ works }) => ({
    works: works.filter(({ workId }) => workId !== ended.workId),
  })),
)

const DIALOG_PREFIX = 'dialog-'

/** For work whose progress a dialog shows itself. */
export const dialogWorkId = (): string => DIALOG_PREFIX + crypto.randomUUID()

export const isDialogWork = ({ workId }: WorkProgress): boolean => workId.startsWith(DIALOG_PREFIX)

export const cancelWork = (workId: string): void => attempt(call('history.cancel', { workId }))

const PHASES = {
  scanning: 'reading files',
  saving: 'saving files',
  writing: 'writing files',
  importing: 'megabytes read',
}

export function describeProgress({ label, phase, done, total }: WorkProgress): string {
  if (phase === 'database') return `${label}: the database`
  if (done === 0) return `${label}…`
  const of = total === null ? '' : ` of ${formatCount(total)}`
  return `${label}: ${PHASES[phase]}, ${formatCount(done)}${of}`
}
