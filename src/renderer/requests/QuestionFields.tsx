import { useId, useRef, type ReactElement } from 'react'
import type { Question } from '../../shared/requests.ts'
import type { Reply } from './card-drafts.ts'
import styles from './Question.module.css'

interface QuestionFieldsProps {
  question: Question
  reply: Reply
  onChange: (reply: Reply) => void
  onSubmit: () => void
}

/** One question's options, and "Other" with its free text. */
export function QuestionFields(props: QuestionFieldsProps): ReactElement {
  const { question, reply, onChange, onSubmit } = props
  const { multiple, options } = question
  const id = useId()
  const otherField = useRef<HTMLInputElement>(null)
  const choice = { type: multiple ? 'checkbox' : 'radio', name: id }

  const pick = (picked: string, checked: boolean): void => {
    if (!multiple) return onChange({ labels: [picked], other: null })
    const labels = options
      .map(({ label }) => label)
      .filter((label) => (label === picked ? checked : reply.labels.includes(label)))
    onChange({ ...reply, labels })
  }
  const setOther = (other: string | null): void =>
    onChange({ labels: multiple ? reply.labels : [], other })

  return (
    <fieldset>
      <legend className={styles.text}>
        {question.text}
        {multiple && <span className="dim"> Choose any.</span>}
      </legend>
      <div className={styles.options}>
        {options.map(({ label, description }, index) => (
          <label key={index} className={styles.option}>
            <input
              {...choice}
              aria-label={label}
              aria-description={description}
              checked={reply.labels.includes(label)}
              onChange={(event) => pick(label, event.target.checked)}
            />
            <span>
              {label} <span className="dim">{description}</span>
            </span>
          </label>
        ))}
        <div className={styles.other}>
          <label className={styles.option}>
            <input
              {...choice}
              checked={reply.other !== null}
              onChange={(event) => setOther(event.target.checked ? '' : null)}
              // Arrow keys also "click" a radio button, and must be able to move on past it.
              onClick={(event) => {
                if (event.detail > 0 && event.currentTarget.checked) otherField.current?.focus()
              }}
            />
            Other
          </label>
          <input
            ref={otherField}
            aria-label="Your own answer"
            placeholder="Your own answer"
            value={reply.other ?? ''}
            onChange={(event) => setOther(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && onSubmit()}
          />
        </div>
      </div>
    </fieldset>
  )
}
