export const reviewTables = `
CREATE TABLE thread_totals (
  thread_id TEXT PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
  files INTEGER NOT NULL,
  added INTEGER NOT NULL,
  removed INTEGER NOT NULL
) STRICT;

-- These hold their own copies, because checkpoints reach neither outside a project nor past a thread's end.
CREATE TABLE instruction_changes (
  id TEXT PRIMARY KEY,
  path TEXT NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  thread_id TEXT REFERENCES threads ON DELETE SET NULL,
  item_id TEXT,
  how TEXT NOT NULL,
  at INTEGER NOT NULL,
  put_back_at INTEGER,
  -- Kind, hash and permissions; JSON null where there was no file.
  before TEXT NOT NULL,
  after TEXT NOT NULL,
  -- Null where the content is unknown.
  before_content BLOB,
  after_content BLOB
) STRICT;
CREATE INDEX instruction_changes_by_path ON instruction_changes (path);

-- The instruction files as they were before each running action, for after a crash.
CREATE TABLE instruction_watches (
  item_id TEXT PRIMARY KEY,
  thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  data TEXT NOT NULL
) STRICT;
`
