import { CalendarClock, Plus } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import type { Output } from '../../shared/contract/index.ts'
import type { Schedule } from '../../shared/schedules.ts'
import { call, on } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/Confirm.tsx'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useLoad } from '../ui/use-load.ts'
import { ViewHeader } from '../ui/ViewHeader.tsx'
import { useCurrentProjectId } from '../workspace/current-project.ts'
import styles from './automations.module.css'
import { ScheduleCard } from './ScheduleCard.tsx'
import { ScheduleDialog } from './ScheduleDialog.tsx'

const list = (): Promise<Output<'schedules.list'>> => call('schedules.list', {})

export function SchedulesView(): ReactElement {
  const { value: tasks, error, reload } = useLoad(list)
  const projectId = useCurrentProjectId()
  const [editing, setEditing] = useState<Schedule | 'new' | null>(null)
  const [deleting, setDeleting] = useState<Schedule | null>(null)
  useEffect(() => on('schedules.changed', reload), [reload])
  return (
    <div className="fill">
      <ViewHeader title="Scheduled tasks" about="run while Belay is open">
        <Button icon={Plus} disabled={!projectId} onClick={() => setEditing('new')}>
          New task
        </Button>
      </ViewHeader>
      {error && <Failed title="The tasks could not be listed" message={error} onRetry={reload} />}
      {!error && !tasks && <Loading />}
      {tasks?.length === 0 && (
        <Empty icon={CalendarClock} title="No scheduled tasks">
          <p>
            Have an agent run a prompt every night or every week. Each run is a thread, with
            checkpoints.
            {!projectId && ' Open a folder first.'}
          </p>
        </Empty>
      )}
      {tasks && tasks.length > 0 && (
        <div className={styles.cards}>
          {tasks.map((task) => (
            <ScheduleCard
              key={task.id}
              task={task}
              onEdit={() => setEditing(task)}
              onDelete={() => setDeleting(task)}
            />
          ))}
        </div>
      )}
      {editing && (
        <ScheduleDialog
          task={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(null)}
        />
      )}
      {deleting && (
        <Confirm
          title="Delete this task?"
          description={`“${deleting.name}” won't run again, and a run in progress is stopped. The threads of its runs stay.`}
          verb="Delete task"
          run={() => call('schedules.delete', { scheduleId: deleting.id })}
          onClose={() => setDeleting(null)}
        />
      )}
    </div>
  )
}
