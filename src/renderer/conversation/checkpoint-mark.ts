import type { CheckpointMark } from '../../shared/items.ts'

/** A mark has only its words to tell a choice from a failure. */
export const isSwitchedOff = (mark: CheckpointMark): boolean =>
  'error' in mark && mark.error.startsWith('Checkpoints are switched off')

/** Why a checkpoint that should have been saved was not. */
export const failureOf = (mark: CheckpointMark | null): string | null =>
  mark && 'error' in mark && !isSwitchedOff(mark) ? mark.error : null
