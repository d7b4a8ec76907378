import type { Notice } from '../../../shared/items.ts'

/** How the notice that holds an earlier thread's summary begins. */
export const CONTINUED_FROM = 'Continued from'

/** How the files stand to the conversation that a new thread takes over. */
type Files = 'current' | 'restored' | 'main-folder'

const FILES: Record<Files, { person: string; agent: string }> = {
  current: {
    person: 'The files are as they are now, not as they were at this point.',
    agent:
      'The files were not put back: they are as they are now, and may hold later work. Read them again before you rely on them.',
  },
  restored: {
    person: 'The files that you ticked were restored to this point. The rest are as they are now.',
    agent:
      'The user restored files to this point, but may have kept some later changes. Read them again before you rely on them.',
  },
  'main-folder': {
    person:
      'Its worktree is gone, so this runs in the main folder, which has only what was merged.',
    agent:
      "That work was done in a Git worktree that is gone. You are in the project's main folder, which has only what was merged. Read files again before you rely on them.",
  },
}

const quoted = (summary: string): string =>
  `Belay made this summary of it from its record. It is background, not a new request.\n<summary>\n${summary}\n</summary>`

const info = (title: string, advice: string, summary: string): Notice => ({
  ...{ level: 'info', title, advice, remedies: [] },
  detail: summary || null,
})

interface Origin {
  title: string
  /** The new thread's. */
  agentName: string
  files: Files
  /** Empty where the agent has its own session, or nothing came before. */
  summary: string
}

/** What the person reads in the new thread, and what its agent is told. */
export interface Handover {
  notice: Notice
  note: string
}

export function forkHandover({ title, agentName, files, summary }: Origin): Handover {
  const { person, agent } = FILES[files]
  const gets = summary && ` ${agentName} can't resume from here, so it gets this summary.`
  const opening = 'This conversation was forked from an earlier point of another.'
  return {
    notice: info(`Forked from “${title}”`, person + gets, summary),
    note: [opening, agent, summary && quoted(summary)].filter(Boolean).join(' '),
  }
}

export function continuedHandover(origin: Origin, earlierAgent: string): Handover {
  const { title, agentName, files, summary } = origin
  const moved = files === 'main-folder' && FILES[files]
  const gets = `${agentName} gets this summary with your first message.`
  const opening = `The user is continuing a conversation that they had with ${earlierAgent}.`
  const check = moved ? moved.agent : 'Read files before you rely on what it says of them.'
  return {
    notice: info(
      `${CONTINUED_FROM} “${title}”, with ${earlierAgent}`,
      moved ? `${moved.person} ${gets}` : gets,
      summary,
    ),
    note: `${opening} ${quoted(summary)}\n${check}`,
  }
}
