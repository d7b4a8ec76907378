import { expect, test } from 'vitest'
import { captionFor } from './caption.ts'

test.each([
  ['done', undefined, 'modified', 'against the file as it was before this action'],
  ['done', undefined, 'created', 'a new file'],
  ['done', 'fragment', 'modified', 'against the replaced fragment'],
  ['done', 'written', 'modified', 'against the version written earlier in this session'],
  ['done', 'read', 'modified', 'against the version read earlier in this session'],
  ['done', 'new', 'created', 'a new file'],
  ['done', 'unknown', 'created', "its earlier version isn't known"],
  ['waiting', undefined, 'created', 'as proposed'],
  ['stopped', undefined, 'modified', 'as proposed'],
  ['denied', undefined, 'modified', 'proposed, and not applied'],
  ['error', 'fragment', 'modified', 'proposed, and not applied'],
] as const)('%s, basis %s, %s: %s', (status, basis, change, caption) => {
  const diff = { path: 'a', change, hunks: '', binary: false, added: 0, removed: 0 }
  expect(captionFor({ type: 'edit', diff, basis }, status)).toBe(caption)
})
