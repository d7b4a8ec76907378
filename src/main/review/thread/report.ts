import { isAbsolute } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import type { AccessedFile } from '../../../shared/review.ts'
import type { Db } from '../../store/database.ts'
import { accessedFiles } from './accessed.ts'
import { StoredActions } from './actions.ts'
import { Checkpointed } from './checkpointed.ts'
import { EarlierCommit } from './earlier-commit.ts'
import { workFromCheckpoints } from './from-checkpoints.ts'
import { workFromRecord } from './from-record.ts'
import { PresentEntries } from './present.ts'
import type { StoreReader } from './store-relay.ts'
import type { StandingChange, Subject } from './types.ts'

export interface Report {
  /** By path. */
  changes: StandingChange[]
  files: AccessedFile[]
  notes: string[]
}

/** Works out what one thread read and changed, and keeps what makes the next time quick. */
export class Reporter {
  readonly #subject: Subject
  readonly #actions: StoredActions
  readonly #history: Checkpointed
  readonly #present = new PresentEntries()
  #commit: EarlierCommit | null = null
  #gitProblem: string | null = null
  #latest: Promise<Report> | undefined
  #next: Promise<Report> | undefined

  constructor(db: Db, store: StoreReader, subject: Subject) {
    this.#subject = subject
    this.#actions = new StoredActions(db, subject.home)
    this.#history = new Checkpointed(db, store, subject)
  }

  latest(): Promise<Report> {
    return this.#latest?.catch(() => this.fresh()) ?? this.fresh()
  }

  /** All who ask while one is being made share the one after it. */
  fresh(): Promise<Report> {
    this.#next ??= Promise.allSettled([this.#latest]).then(() => {
      this.#next = undefined
      return (this.#latest = this.#make())
    })
    return this.#next
  }

  async #make(): Promise<Report> {
    const [subject, actions] = [this.#subject, this.#actions]
    const sources = { subject, actions, history: this.#history, present: this.#present }
    const work = new Map((await workFromCheckpoints(sources)).map((file) => [file.path, file]))
    const ran = actions.of(subject.threadId)
    let lookedUp = false
    const commit = (): EarlierCommit | null => {
      if (!lookedUp) this.#findCommit()
      lookedUp = true
      return this.#commit
    }
    for (const file of workFromRecord({ subject, actions, commit }, ran, work)) {
      work.set(file.path, file)
    }
    const changes = [...work.values()]
      .flatMap(({ net }) => net ?? [])
      .sort((a, b) => (a.path < b.path ? -1 : 1))
    const hasBlindCommand = ran.some(
      ({ kind, checkpoint }) => kind === 'terminal' && checkpoint === 'missing',
    )
    const files = accessedFiles(subject.folder, actions, ran, work)
    return { changes, files, notes: this.#notes(changes, hasBlindCommand) }
  }

  #findCommit(): void {
    try {
      const began = this.#actions.beganAt(this.#subject.threadId)
      this.#commit ??= EarlierCommit.before(this.#subject, began)
      this.#gitProblem = null
    } catch (error) {
      this.#gitProblem = messageOf(error)
    }
  }

  #notes(changes: StandingChange[], hasBlindCommand: boolean): string[] {
    const inside = changes.filter(({ path }) => !isAbsolute(path))
    const uses = (basis: string): boolean => inside.some((change) => change.basis === basis)
    const without = uses('checkpoints') ? 'Where there is no checkpoint' : 'No checkpoints'
    const notes = [
      uses('checkpoints') && 'Compared with the folder as it was when the thread began.',
      this.#commit &&
        (uses('commit') || uses('edits')) &&
        `${without}: compared with commit ${this.#commit.id.slice(0, 7)}, the last before the thread began, so earlier uncommitted work may show too.`,
      !this.#commit &&
        uses('edits') &&
        `${without} and no earlier commit: rebuilt from the thread's own edits.`,
      this.#gitProblem && `Git could not be read: ${this.#gitProblem}`,
      inside.length < changes.length &&
        "Files outside the project are rebuilt from the thread's own edits.",
      hasBlindCommand &&
        'For a command with no checkpoint, only the files that it names are known, not those that a script writes.',
    ]
    return notes.filter((note) => typeof note === 'string')
  }
}
