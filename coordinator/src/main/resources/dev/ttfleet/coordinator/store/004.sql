-- An ended job's reports, so that they read the same in every later release. A report is its parts, each gzipped, one
-- after another. A part holds either whole rows of a JSON report's long list, or none.
CREATE TABLE report_parts (
  job     INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  format  TEXT NOT NULL,
  number  INTEGER NOT NULL,
  rows    INTEGER NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (job, format, number)
);
INSERT INTO report_parts SELECT job, format, 0, 0, content FROM reports;
DROP TABLE reports;

-- Stretches of a journal in a form that is quick to read. They are copies: a release may delete them all.
CREATE TABLE journal_packs (
  job   INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  -- How many of the job's entries come before it.
  start INTEGER NOT NULL,
  body  BLOB NOT NULL,
  PRIMARY KEY (job, start)
);
