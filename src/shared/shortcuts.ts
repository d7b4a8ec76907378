/** The headings of the sheet, in its order. */
export const SHORTCUT_GROUPS = [
  'Belay',
  'Threads',
  'Panes',
  'Message box',
  'Review',
  'Window',
] as const

export interface Shortcut {
  title: string
  group: (typeof SHORTCUT_GROUPS)[number]
  /** Such as "Mod+Shift+Z". Mod is Cmd on a Mac, else Ctrl. */
  keys: string
  macKeys?: string
  /** A browser keeps these keys for itself. */
  windowOnly?: true
  /** It goes on while the keys are held. */
  repeats?: true
  /** The terminal pane does not pass it to its program. */
  leavesTerminal?: true
}

const entry = (
  group: Shortcut['group'],
  title: string,
  keys: string,
  more: Partial<Shortcut> = {},
): Shortcut => ({ group, title, keys, ...more })

const MOVES = { repeats: true, leavesTerminal: true } as const

/** What the page does, from a key, the menu or the palette. Each has a `useCommand`. */
export const COMMANDS = {
  search: entry('Belay', 'Search and commands', 'Mod+K'),
  'open-folder': entry('Belay', 'Open a folder…', 'Mod+O'),
  settings: entry('Belay', 'Settings', 'Mod+,'),
  shortcuts: entry('Belay', 'Keyboard shortcuts', 'Mod+/'),
  'new-thread': entry('Threads', 'New thread', 'Mod+N', { windowOnly: true }),
  'next-thread': entry('Threads', 'Next thread', 'Ctrl+Tab', { ...MOVES, windowOnly: true }),
  'previous-thread': entry('Threads', 'Previous thread', 'Ctrl+Shift+Tab', {
    ...MOVES,
    windowOnly: true,
  }),
  'next-waiting': entry('Threads', 'Next waiting for you', 'Mod+J'),
  allow: entry('Threads', 'Allow the waiting action', 'Mod+Enter'),
  stop: entry('Threads', 'Stop the turn', 'Escape'),
  find: entry('Threads', 'Find in this thread', 'Mod+F'),
  sidebar: entry('Panes', 'Show or hide the sidebar', 'Mod+B'),
  inspector: entry('Panes', 'Show or hide the inspector', 'Mod+I'),
  // Ctrl on a Mac too, where Cmd+` belongs to the system.
  terminal: entry('Panes', 'Go to or hide the terminal', 'Ctrl+`', { leavesTerminal: true }),
  'message-box': entry('Panes', 'Go to the message box', 'Mod+L', { windowOnly: true }),
  'next-pane': entry('Panes', 'Next pane', 'F6', MOVES),
  'previous-pane': entry('Panes', 'Previous pane', 'Shift+F6', MOVES),
  undo: entry('Review', 'Undo the last edit', 'Mod+Z'),
  redo: entry('Review', 'Redo the edit', 'Mod+Shift+Z'),
}

/** What main does to the window. The menu takes these keys, so they work without the page. */
export const WINDOW_SHORTCUTS = {
  'zoom-in': entry('Window', 'Zoom in', 'Mod+='),
  'zoom-out': entry('Window', 'Zoom out', 'Mod+-'),
  'reset-zoom': entry('Window', 'Zoom to actual size', 'Mod+0'),
  'full-screen': entry('Window', 'Toggle full screen', 'F11', { macKeys: 'Ctrl+Mod+F' }),
  minimize: entry('Window', 'Minimize the window', 'Mod+M'),
  reload: entry('Window', 'Reload the window', 'Mod+R'),
  'developer-tools': entry('Window', 'Toggle developer tools', 'Mod+Shift+I', {
    macKeys: 'Alt+Mod+I',
  }),
  close: entry('Window', 'Close the window', 'Mod+W'),
  quit: entry('Window', 'Quit Belay', 'Mod+Q'),
}

/** Keys that mean something only where the focus is, and so have no menu item. */
export const LOCAL_SHORTCUTS = {
  rename: entry('Threads', 'Rename the thread in the sidebar', 'F2'),
  'terminal-copy': entry('Panes', 'Copy in the terminal', 'Ctrl+Shift+C', { macKeys: 'Mod+C' }),
  'terminal-paste': entry('Panes', 'Paste in the terminal', 'Ctrl+Shift+V', { macKeys: 'Mod+V' }),
  send: entry('Message box', 'Send, or queue', 'Enter'),
  'new-line': entry('Message box', 'Break the line', 'Shift+Enter'),
  recall: entry('Message box', 'Recall an earlier message', 'ArrowUp'),
  'recall-later': entry('Message box', 'Recall a later one', 'ArrowDown'),
  'cycle-mode': entry('Message box', 'Next mode', 'Shift+Tab'),
  'next-action': entry('Review', 'On an action: the one after', 'ArrowDown'),
  'previous-action': entry('Review', 'On an action: the one before', 'ArrowUp'),
  'next-match': entry('Review', 'In find: next match', 'Enter'),
  'previous-match': entry('Review', 'In find: previous match', 'Shift+Enter'),
  submit: entry('Review', 'Commit, or add the comment', 'Mod+Enter'),
}

export const ALL_SHORTCUTS = { ...COMMANDS, ...LOCAL_SHORTCUTS, ...WINDOW_SHORTCUTS }

export type CommandName = keyof typeof COMMANDS
export type ShortcutName = keyof typeof ALL_SHORTCUTS

export const namesIn = <Table extends object>(table: Table): (keyof Table)[] =>
  Object.keys(table) as (keyof Table)[]
