-- The key of a build's tree, once the build's end counts for or against its host. A restart reads these again.
ALTER TABLE attempts ADD COLUMN judged_tree TEXT;

-- The assignment of each attempt that its host may still answer for. In the attempt's own row it would leave most of a
-- page empty for good.
CREATE TABLE assignments (
  job    INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  number INTEGER NOT NULL,
  body   TEXT NOT NULL,
  PRIMARY KEY (job, number)
);
INSERT INTO assignments SELECT job, number, assignment FROM attempts INDEXED BY attempts_open WHERE assignment IS NOT NULL;
UPDATE attempts INDEXED BY attempts_open SET assignment = NULL WHERE assignment IS NOT NULL;
DROP INDEX attempts_open;
