import type { Todo } from '../../../shared/items.ts'
import type { ToolCall } from '../types.ts'
import { todosOf, todoStatus } from '../tools/describe.ts'
import { field, text } from '../tools/fields.ts'

export interface Task extends Todo {
  id: string
}

export const changesTasks = (tool: string): boolean =>
  ['TodoWrite', 'TaskCreate', 'TaskUpdate'].includes(tool)

/** The task list after a call that succeeded. */
export function tasksAfter(tasks: Task[], { tool, input }: ToolCall, response: unknown): Task[] {
  if (tool === 'TodoWrite')
    return todosOf(input).map((todo, index) => ({ ...todo, id: String(index) }))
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
    return [{ id: task.id, text: subject, status: todoStatus(status) ?? task.status }]
  })
}
