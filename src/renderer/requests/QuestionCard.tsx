import { MessageCircleQuestionMark } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Question, RequestOf } from '../../shared/requests.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { useCardDraft, type Reply } from './card-drafts.ts'
import cardStyles from './Card.module.css'
import { Card } from './Card.tsx'
import styles from './Question.module.css'
import { QuestionFields } from './QuestionFields.tsx'
import { useAnswer } from './use-answer.ts'
import { yesNoOptions } from './yes-no.ts'

const NO_REPLY: Reply = { labels: [], other: null }

const chosen = ({ labels, other }: Reply): string[] =>
  other?.trim() ? [...labels, other.trim()] : labels

export function QuestionCard({ request }: { request: RequestOf<'question'> }): ReactElement {
  const { agentName } = useThread()
  const { questions } = request
  const answer = useAnswer(request.id)
  const [draft, change] = useCardDraft(request.id)
  const replies = questions.map((_, index) => draft.replies[index] ?? NO_REPLY)
  const answers = replies.map(chosen)
  const complete = answers.every((labels) => labels.length > 0)
  const submit = (): void => {
    if (complete) answer({ type: 'answers', answers })
  }
  const dismiss = <Button onClick={() => answer({ type: 'deny', reason: '' })}>Dismiss</Button>
  const yesNo = yesNoOptions(questions)
  const count = questions.length === 1 ? 'a question' : `${questions.length} questions`

  return (
    <Card request={request} icon={MessageCircleQuestionMark} title={`${agentName} has ${count}`}>
      {yesNo ? (
        <>
          <p className={styles.text}>{questions[0]?.text}</p>
          <Meanings options={yesNo} />
          <div className={cardStyles.buttons}>
            {yesNo.map(({ label }, index) => (
              <Button
                key={label}
                variant={index === 0 ? 'primary' : 'secondary'}
                onClick={() => answer({ type: 'answers', answers: [[label]] })}
              >
                {index === 0 ? 'Yes' : 'No'}
              </Button>
            ))}
            {dismiss}
          </div>
        </>
      ) : (
        <>
          {questions.map((question, index) => (
            <QuestionFields
              key={index}
              question={question}
              reply={replies[index] ?? NO_REPLY}
              onChange={(reply) => change({ replies: replies.with(index, reply) })}
              onSubmit={submit}
            />
          ))}
          <div className={cardStyles.buttons}>
            <Button variant="primary" disabled={!complete} onClick={submit}>
              Submit
            </Button>
            {dismiss}
          </div>
        </>
      )}
    </Card>
  )
}

function Meanings({ options }: { options: Question['options'] }): ReactElement | null {
  const described = options.filter(({ description }) => description)
  if (described.length === 0) return null
  return (
    <div className={cardStyles.note}>
      {described.map(({ label, description }) => (
        <p key={label}>
          {label}: {description}
        </p>
      ))}
    </div>
  )
}
