import { z } from 'zod'
import { COMMANDS, namesIn, WINDOW_SHORTCUTS } from '../shortcuts.ts'
import { id } from '../workspace.ts'
import { call } from './define.ts'

const command = z.enum(namesIn(COMMANDS))

/** What only the desktop window can do. */
export const desktopCalls = {
  /** The thread to show when the page loads, and any trouble at start-up. */
  'desktop.landing': call({}, z.object({ threadId: id.nullable(), problems: z.array(z.string()) })),
  /** Which thread is on screen, which decides what is unread and what notifies. */
  'desktop.viewing': call({ threadId: id.nullable() }),
  /** Null if the person cancels. */
  'desktop.pickFolder': call({ title: z.string() }, z.string().nullable()),
  /** Asks where to save a text. Gives the path, or null if the person cancels. */
  'desktop.saveText': call(
    { projectId: id, suggestedName: z.string(), text: z.string() },
    z.string().nullable(),
  ),
  /** Asks where to save a thread. Null if the person cancels. No call takes the path from its caller. */
  'desktop.exportThread': call(
    { threadId: id, format: z.enum(['markdown', 'html']) },
    z.object({ path: z.string(), cuts: z.number() }).nullable(),
  ),
  /** What the application menu does to the window. */
  'desktop.window': call({
    action: z.enum([...namesIn(WINDOW_SHORTCUTS), 'open-logs', 'about']),
  }),
  /** What applies on the page, so that the menu can disable the rest. */
  'desktop.menuState': call({
    commands: z.array(command),
    typing: z.boolean(),
    selected: z.boolean(),
  }),
  'desktop.copy': call({ text: z.string() }),
  /** Only http, https and mailto. */
  'desktop.openLink': call({ url: z.string() }),
  /** Which of these paths are files in the project, and so can be opened. */
  'desktop.existingFiles': call(
    { projectId: id, paths: z.array(z.string()).max(200) },
    z.array(z.string()),
  ),
  'desktop.openInEditor': call({
    projectId: id,
    path: z.string(),
    line: z.number().int().min(1).optional(),
  }),
  /** These may lie outside the project, as a person's own do. */
  'desktop.openInstructionFile': call({ projectId: id, path: z.string() }),
}

export const desktopEvents = {
  /** Show this thread, and this card if one is named: a notification was clicked, say. */
  navigate: z.object({ threadId: id, requestId: id.nullable() }),
  /** Chosen in the application menu. The page handles the shortcuts itself. */
  command,
  /** The place has been chosen, and the writing begins. */
  'desktop.exporting': z.object({ threadId: id }),
}
