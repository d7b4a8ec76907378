// Lists of paths are JSON, which keeps a name that isn't UTF-8 where plain text would not.
export const historyTables = `
CREATE TABLE checkpoints (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  thread_id TEXT REFERENCES threads ON DELETE SET NULL,
  item_id TEXT,
  kind TEXT NOT NULL,
  name TEXT,
  label TEXT NOT NULL,
  at INTEGER NOT NULL,
  snapshot TEXT NOT NULL,
  head TEXT NOT NULL,
  -- Spans with a greater seq came after this checkpoint.
  position INTEGER NOT NULL,
  -- Why it has no copy of a database.
  database_note TEXT
) STRICT;
CREATE INDEX checkpoints_by_project ON checkpoints (project_id, seq);
CREATE INDEX checkpoints_by_thread ON checkpoints (thread_id);
CREATE INDEX checkpoints_by_item ON checkpoints (item_id);

CREATE TABLE database_snapshots (
  id TEXT PRIMARY KEY,
  -- Null once let go, until its files have been deleted.
  checkpoint_id TEXT REFERENCES checkpoints (id) ON DELETE SET NULL,
  key TEXT NOT NULL,
  data TEXT NOT NULL
) STRICT;
CREATE INDEX database_snapshots_by_checkpoint ON database_snapshots (checkpoint_id);

-- An agent's action, or the person's restore or revert.
CREATE TABLE edits (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  thread_id TEXT REFERENCES threads ON DELETE SET NULL,
  turn_id TEXT,
  item_id TEXT,
  agent_id TEXT,
  kind TEXT NOT NULL,
  verb TEXT NOT NULL,
  object TEXT NOT NULL,
  -- The checkpoint from just before it.
  checkpoint_id TEXT NOT NULL,
  -- The only paths that it writes; JSON null if it may write anywhere.
  named TEXT NOT NULL,
  outside TEXT NOT NULL,
  -- What a restore or a revert does besides writing files.
  intent TEXT NOT NULL,
  step TEXT,
  -- While it is open: the snapshot that its spans reach.
  latest TEXT,
  at INTEGER NOT NULL,
  -- The order in which edits ended; null while open.
  ordinal INTEGER UNIQUE,
  files INTEGER NOT NULL DEFAULT 0,
  added INTEGER NOT NULL DEFAULT 0,
  removed INTEGER NOT NULL DEFAULT 0,
  doubt TEXT,
  reverted_by TEXT,
  seen INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX edits_by_project ON edits (project_id, ordinal);
CREATE INDEX edits_by_thread ON edits (thread_id, ordinal);
CREATE INDEX edits_by_turn ON edits (turn_id);
CREATE INDEX edits_by_item ON edits (item_id);
CREATE INDEX unseen_edits ON edits (project_id) WHERE NOT seen AND kind = 'action' AND files > 0;

-- The stretches between two snapshots that make up an edit.
CREATE TABLE spans (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  edit_id TEXT NOT NULL REFERENCES edits ON DELETE CASCADE,
  before TEXT NOT NULL,
  after TEXT NOT NULL,
  -- Paths that others are known to have written meanwhile.
  ceded TEXT NOT NULL,
  doubt TEXT,
  -- Whether someone outside the edit's thread may be the writer.
  contested INTEGER NOT NULL
) STRICT;
CREATE INDEX spans_by_edit ON spans (edit_id);

CREATE TABLE trash (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  thread_id TEXT REFERENCES threads ON DELETE SET NULL,
  snapshot TEXT NOT NULL,
  paths TEXT NOT NULL,
  deleted_by TEXT NOT NULL,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX trash_by_project ON trash (project_id);
`
