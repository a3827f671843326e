-- The oldest format that was released. Times are ISO 8601 text in UTC.
-- A released migration is never edited: add the next number.

CREATE TABLE tokens (
  name    TEXT PRIMARY KEY,
  role    TEXT NOT NULL,
  hash    TEXT NOT NULL UNIQUE,
  created TEXT NOT NULL,
  revoked TEXT
);

CREATE TABLE jobs (
  number       INTEGER PRIMARY KEY AUTOINCREMENT,
  id           TEXT NOT NULL UNIQUE,
  kind         TEXT NOT NULL,
  name         TEXT NOT NULL,
  user         TEXT NOT NULL,
  parent       TEXT,
  submitted    TEXT NOT NULL,
  state        TEXT NOT NULL,
  message      TEXT NOT NULL,
  outcome      TEXT,
  exit_code    INTEGER,
  ended        TEXT,
  progress     TEXT NOT NULL,
  revision     INTEGER NOT NULL,
  report_files TEXT NOT NULL,
  -- 1 once the job has ended and its final reports are stored.
  closed       INTEGER NOT NULL DEFAULT 0,
  -- It is in the job's order too, but a list of jobs must not read their plans.
  priority     INTEGER NOT NULL DEFAULT 0,
  -- New attempts are numbered above this. A restore from a backup raises it.
  attempt_floor INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX jobs_by_user ON jobs (user, number);
CREATE INDEX jobs_open ON jobs (number) WHERE closed = 0;

CREATE TABLE orders (
  job  INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
  seed INTEGER NOT NULL,
  body TEXT NOT NULL
);

-- All that a job's planner has been told, in order. The unique key is what lets exactly one result count.
CREATE TABLE journal (
  sequence INTEGER PRIMARY KEY,
  job      INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  kind     TEXT NOT NULL,
  key      TEXT NOT NULL,
  body     TEXT NOT NULL,
  UNIQUE (job, kind, key)
);
CREATE INDEX journal_by_job ON journal (job, sequence);

CREATE TABLE attempts (
  job        INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  number     INTEGER NOT NULL,
  unit       TEXT,
  host       TEXT NOT NULL,
  boards     TEXT NOT NULL,
  assigned   TEXT NOT NULL,
  assignment TEXT,
  outcome    TEXT,
  reason     TEXT,
  -- The result that its host sent, unless that counted and so is in the journal.
  result     TEXT,
  counted    INTEGER NOT NULL DEFAULT 0,
  -- The key of a build's tree, once the build's end counts for or against its host.
  judged_tree TEXT,
  PRIMARY KEY (job, number)
);
CREATE INDEX attempts_by_unit ON attempts (job, unit);
CREATE INDEX attempts_faulted ON attempts (job) WHERE outcome IN ('host-fault', 'board-fault', 'lost');

-- The assignment of each attempt that its host may still answer for.
CREATE TABLE assignments (
  job    INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  number INTEGER NOT NULL,
  body   TEXT NOT NULL,
  PRIMARY KEY (job, number)
);

CREATE TABLE report_parts (
  job     INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  format  TEXT NOT NULL,
  number  INTEGER NOT NULL,
  rows    INTEGER NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (job, format, number)
);

CREATE TABLE journal_packs (
  job   INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  start INTEGER NOT NULL,
  body  BLOB NOT NULL,
  PRIMARY KEY (job, start)
);

CREATE TABLE hosts (
  name        TEXT PRIMARY KEY,
  agent       TEXT NOT NULL,
  incarnation INTEGER NOT NULL,
  present     INTEGER NOT NULL,
  status      TEXT NOT NULL
);

CREATE TABLE drained_boards (board TEXT PRIMARY KEY);

CREATE TABLE reservations (board TEXT PRIMARY KEY, id TEXT NOT NULL, user TEXT NOT NULL, until TEXT NOT NULL);

CREATE TABLE board_orders (id TEXT PRIMARY KEY, board TEXT NOT NULL);

-- The webhook's outbox.
CREATE TABLE notices (number INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL, body TEXT NOT NULL);

-- Patches that mend builds. Errors and files hold one to a line.
CREATE TABLE patches (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  origin    TEXT NOT NULL,
  author    TEXT NOT NULL,
  created   TEXT NOT NULL,
  signature TEXT,
  commit_id TEXT,
  errors    TEXT NOT NULL,
  files     TEXT NOT NULL,
  diff      TEXT NOT NULL
);
CREATE INDEX patches_by_signature ON patches (signature, id);
