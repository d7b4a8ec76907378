export const threadTables = `
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  folder TEXT NOT NULL UNIQUE,
  trusted INTEGER,
  settings TEXT NOT NULL DEFAULT '{}',
  choices TEXT NOT NULL DEFAULT '{}',
  created_at INTEGER NOT NULL,
  removed_at INTEGER
) STRICT;

CREATE TABLE threads (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  agent_id TEXT NOT NULL,
  title TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  -- What the sidebar shows, apart from what only an open thread needs.
  marks TEXT NOT NULL DEFAULT '{}',
  memory TEXT NOT NULL DEFAULT '{}',
  draft TEXT
) STRICT;
CREATE INDEX threads_by_project ON threads (project_id);

CREATE TABLE turns (
  id TEXT PRIMARY KEY,
  thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  outcome TEXT,
  cost_usd REAL
) STRICT;
CREATE INDEX turns_by_thread ON turns (thread_id);
CREATE INDEX open_turns ON turns (thread_id) WHERE ended_at IS NULL;

CREATE TABLE items (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  -- Empty at the top level.
  parent_id TEXT NOT NULL,
  position INTEGER NOT NULL,
  type TEXT NOT NULL,
  unfinished INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  row_text TEXT NOT NULL,
  data TEXT NOT NULL,
  UNIQUE (thread_id, parent_id, position)
) STRICT;
CREATE INDEX unfinished_items ON items (thread_id) WHERE unfinished;
CREATE INDEX pinned_items ON items (thread_id) WHERE pinned;
CREATE INDEX user_items ON items (thread_id, seq) WHERE type = 'user';

CREATE TABLE action_details (
  item_id TEXT PRIMARY KEY REFERENCES items (id) ON DELETE CASCADE,
  detail_text TEXT NOT NULL,
  body TEXT NOT NULL,
  call TEXT NOT NULL,
  result TEXT
) STRICT;

-- Text that only grows: a command's output, and a reply until it is complete.
CREATE TABLE chunks (
  item_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
  start INTEGER NOT NULL,
  stop INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (item_id, stop)
) STRICT;

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  data TEXT NOT NULL,
  -- Null once ended means that nobody answered.
  answer TEXT,
  ended_at INTEGER
) STRICT;
CREATE INDEX requests_by_thread ON requests (thread_id);
CREATE INDEX open_requests ON requests (thread_id) WHERE ended_at IS NULL;

CREATE TABLE images (
  id TEXT PRIMARY KEY,
  thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
  media_type TEXT NOT NULL,
  content BLOB NOT NULL
) STRICT;
CREATE INDEX images_by_thread ON images (thread_id);
`
