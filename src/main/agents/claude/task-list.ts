import type { Todo } from '../../../shared/items.ts'
import type { ToolCall } from '../types.ts'
import { field, list, text } from './fields.ts'

export interface Task extends Todo {
  id: string
}

const STATUSES: Record<string, Todo['status']> = {
  pending: 'pending',
  in_progress: 'active',
  completed: 'done',
}

export const changesTasks = (tool: string): boolean =>
  ['TodoWrite', 'TaskCreate', 'TaskUpdate'].includes(tool)

/** The task list after a call that succeeded. */
export function tasksAfter(tasks: Task[], { tool, input }: ToolCall, response: unknown): Task[] {
  if (tool === 'TodoWrite') {
    return list(input, 'todos').map((todo, index) => ({
      id: String(index),
      text: text(todo, 'content'),
      status: STATUSES[text(todo, 'status')] ?? 'pending',
    }))
  }
  if (tool === 'TaskCreate') {
    const id = text(field(response, 'task'), 'id')
    // A task added to a finished list begins a new one.
    const kept = tasks.every(({ status }) => status === 'done') ? [] : tasks
    return [...kept, { id, text: text(input, 'subject'), status: 'pending' }]
  }
  const status = text(input, 'status')
  return tasks.flatMap((task) => {
    if (task.id !== text(input, 'taskId')) return [task]
    if (status === 'deleted') return []
    const subject = text(input, 'subject') || task.text
    return [{ id: task.id, text: subject, status: STATUSES[status] ?? task.status }]
  })
}
