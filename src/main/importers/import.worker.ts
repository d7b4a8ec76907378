import { serve } from '../workers/serve.ts'
import { describeLog } from './logs/describe.ts'
import { findSession, listSessions, surveyPaths } from './logs/survey.ts'
import type { Batch, ReadingSpec } from './progress.ts'
import { Reading } from './reading.ts'
import type { OwnTurns } from './rows/types.ts'

const readings = new Map<string, Reading>()

const api = {
  describeLog,
  findSession,
  listSessions,
  surveyPaths,
  begin: (key: string, spec: ReadingSpec): void => void readings.set(key, new Reading(spec)),
  next(key: string, own: OwnTurns, space?: ArrayBuffer): Batch {
    const reading = readings.get(key)
    if (!reading) throw new Error('The reading was stopped before it finished.')
    return reading.next(own, space)
  },
  end: (key: string): void => void readings.delete(key),
}
export type ImportApi = typeof api

serve(api)
