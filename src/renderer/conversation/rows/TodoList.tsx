import { Circle, CircleCheck, CircleDot } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Todo } from '../../../shared/items.ts'
import styles from './cards.module.css'

const MARKS = {
  pending: <Circle role="img" aria-label="To do" />,
  active: <CircleDot role="img" aria-label="In progress" />,
  done: <CircleCheck role="img" aria-label="Done" />,
}

export function TodoList({ todos }: { todos: Todo[] }): ReactElement {
  return (
    <ul className={styles.todos}>
      {todos.map(({ text, status }, index) => (
        <li key={index} data-status={status}>
          {MARKS[status]}
          {text}
        </li>
      ))}
    </ul>
  )
}
