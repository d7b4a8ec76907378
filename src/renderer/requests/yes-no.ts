import type { Question } from '../../shared/requests.ts'

/** The two options of a lone yes/no question, Yes first; null for any other form. */
export function yesNoOptions(questions: Question[]): Question['options'] | null {
  const [question, ...others] = questions
  if (!question || others.length > 0 || question.multiple || question.options.length !== 2) {
    return null
  }
  const find = (word: string) =>
    question.options.find(({ label }) => bareLabel(label).toLowerCase() === word)
  const [yes, no] = [find('yes'), find('no')]
  return yes && no ? [yes, no] : null
}

const bareLabel = (label: string): string => label.replace(/\(recommended\)/i, '').trim()
