import { formatClock } from '../../shared/format.ts'

export const formatDay = (at: number): string =>
  new Date(at).toLocaleDateString([], { day: 'numeric', month: 'short' })

/** "14:02" today, and "3 Mar, 14:02" on any other day. */
export function formatWhen(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString()
  return isToday ? formatClock(at) : `${formatDay(at)}, ${formatClock(at)}`
}
