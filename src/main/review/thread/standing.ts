import { netChanges, type Touch } from '../../history/attribution.ts'
import type { Entry, FileChange } from '../../history/disk/types.ts'

/** How many lines each change adds and removes in all. */
export type Measure = (changes: FileChange[]) => Promise<number[]>

export interface Standing {
  /** The thread's touches that no revert or restore has taken out, oldest first. */
  touches: Touch[]
  /** Whether someone else has written the file since the thread first did. */
  shared: boolean
}

export const keyOf = (entry: Entry | null): string =>
  entry ? `${entry.oid}:${entry.kind === 'symlink' ? '' : entry.permissions & 0o777}` : ''

export const runsOf = (touches: Touch[]): FileChange[] =>
  netChanges(touches.map(({ edit, span, change }) => ({ edit, span, changes: [change] })))

/** Follows one file through the thread's writes and the person's going back. */
class Replay {
  standing: Touch[] = []
  shared = false
  #held: Entry | null | undefined
  readonly #own: Touch[] = []
  /** What stood when the file last held each content. */
  readonly #seen = new Map<string, Touch[]>()
  /** What each restore took out, by its edit. */
  readonly #takenOut = new Map<string, Touch[]>()

  /** The file is found to hold this, with no record of who wrote it. */
  find(entry: Entry | null): void {
    if (this.#held !== undefined && this.#held?.oid === entry?.oid) return
    const known = this.#seen.get(keyOf(entry))
    this.shared ||= !known && this.#held !== undefined
    this.#hold(entry, known ?? this.standing)
  }

  write(touch: Touch): void {
    this.#own.push(touch)
    this.#hold(touch.change.after, [...this.standing, touch])
  }

  async goBack({ edit, change }: Touch, measure: Measure): Promise<void> {
    const marks = edit.intent?.marks ?? []
    const left =
      this.#seen.get(keyOf(change.after)) ??
      (marks.length > 0 ? this.#marked(marks) : await nearest(this.standing, change, measure))
    const stays = new Set(left)
    this.#takenOut.set(
      edit.id,
      this.standing.filter((touch) => !stays.has(touch)),
    )
    this.#hold(change.after, left)
  }

  #hold(entry: Entry | null, standing: Touch[]): void {
    this.#held = entry
    this.standing = standing
    this.#seen.set(keyOf(entry), standing)
  }

  #marked(marks: { editId: string; reverted: boolean }[]): Touch[] {
    const stands = new Set(this.standing)
    const set = (touches: Touch[], standing: boolean): void =>
      touches.forEach((touch) => (standing ? stands.add(touch) : stands.delete(touch)))
    for (const { editId, reverted } of marks) {
      const own = this.#own.filter(({ edit }) => edit.id === editId)
      set(own, !reverted)
      set(this.#takenOut.get(editId) ?? [], reverted)
    }
    return this.#own.filter((touch) => stands.has(touch))
  }
}

/**
 * After a restore that merged, the file matches nothing seen before. Each unbroken run of touches
 * then stands up to whichever of its states is fewest lines away from the result.
 */
async function nearest(touches: Touch[], result: FileChange, measure: Measure): Promise<Touch[]> {
  const runs: Touch[][] = []
  for (const touch of touches) {
    const run = runs.at(-1)
    const last = run?.at(-1)
    if (last && keyOf(last.change.after) === keyOf(touch.change.before)) run?.push(touch)
    else runs.push([touch])
  }
  const left: Touch[] = []
  for (const run of runs) {
    const states = [run[0]?.change.before ?? null, ...run.map(({ change }) => change.after)]
    const distances = await measure(states.map((before) => ({ ...result, before })))
    left.push(...run.slice(0, distances.indexOf(Math.min(...distances))))
  }
  return left
}

/** `steps` are one file's, oldest first. `present` is undefined if it can't be told. */
export async function whatStands(
  steps: Touch[],
  present: Entry | null | undefined,
  measure: Measure,
): Promise<Standing> {
  const replay = new Replay()
  const first = steps.findIndex(({ edit }) => edit.kind === 'action')
  for (const step of steps.slice(first)) {
    replay.find(step.change.before)
    if (step.edit.kind === 'action') replay.write(step)
    else await replay.goBack(step, measure)
  }
  if (present !== undefined) replay.find(present)
  return { touches: replay.standing, shared: replay.shared }
}
