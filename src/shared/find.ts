import type { z } from 'zod'
import type { ActionDetail } from './action-detail.ts'
import type { findHit, findMatch, findPoint, findTally } from './contract/find.ts'
import type { FileDiff } from './diff.ts'
import type { Item } from './items.ts'

export type FindHit = z.infer<typeof findHit>
export type FindPoint = z.infer<typeof findPoint>
export type FindMatch = z.infer<typeof findMatch>
export type FindTally = z.infer<typeof findTally>

/** Matches the query literally, in any letter case. */
export const findPattern = (query: string): RegExp =>
  new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'giu')

/** The text that find searches in an item's row. */
export function rowText(item: Item): string {
  switch (item.type) {
    case 'user':
    case 'reply':
    case 'reasoning':
      return item.text
    case 'action':
      return item.object
    case 'todos':
      return item.todos.map((todo) => todo.text).join('\n')
    case 'notice':
      return [item.title, item.advice, item.detail].filter(Boolean).join('\n')
    case 'wake':
    case 'turn-end':
      return ''
  }
}

export const diffText = ({ hunks }: FileDiff): string => hunks.replace(/^(@@.*|\\.*|.)/gm, '')

/** If so, find counts that line in the action's row. If not, it searches the whole command too. */
export const rowHoldsFirstLine = (rowText: string, command: string): boolean =>
  rowText.includes(command.split('\n', 1)[0]?.trim() ?? '')

/** The text that find searches in an action's inspector, in the order in which it is drawn. */
export function detailText({
  body,
  call,
  result,
}: Pick<ActionDetail, 'body' | 'call' | 'result'>): string {
  switch (body.type) {
    case 'terminal':
      // The first line is usually all in the row, and would count twice.
      return body.command.split('\n').slice(1).join('\n')
    case 'read':
      return body.text
    case 'image':
    case 'todos':
      return ''
    case 'edit':
      return diffText(body.diff)
    case 'edits':
      return body.diffs.map(diffText).join('\n')
    case 'question':
      return body.questions
        .flatMap(({ text, options }) => [text, ...options.map(({ label }) => label)])
        .join('\n')
    case 'code':
      return `${body.code}\n${result ?? ''}`
    case 'plan':
      return body.plan
    case 'call':
      return `${call}\n${result ?? ''}`
  }
}
