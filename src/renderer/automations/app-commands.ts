import { CalendarClock } from 'lucide-react'
import type { AppCommand } from '../ui/app-command.ts'
import { showView } from '../workspace/navigation.ts'

const showSchedules = (): void => showView({ type: 'schedules' })

export const automationCommands = (): AppCommand[] => [
  { title: 'Scheduled tasks', icon: CalendarClock, run: showSchedules },
]
