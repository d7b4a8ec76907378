import type { ReactElement } from 'react'
import { useThreadState } from '../thread/context.ts'
import { ApprovalCard } from './ApprovalCard.tsx'
import styles from './Card.module.css'
import { PlanCard } from './PlanCard.tsx'
import { QuestionCard } from './QuestionCard.tsx'

/** Every request that waits in this thread, oldest first. */
export function RequestCards(): ReactElement | null {
  const requests = useThreadState((state) => state.requests)
  if (requests.length === 0) return null
  return (
    <div className={styles.cards}>
      {requests.map((request, index) => {
        switch (request.type) {
          case 'approval':
            return <ApprovalCard key={request.id} request={request} first={index === 0} />
          case 'question':
            return <QuestionCard key={request.id} request={request} />
          case 'plan':
            return <PlanCard key={request.id} request={request} />
        }
      })}
    </div>
  )
}
