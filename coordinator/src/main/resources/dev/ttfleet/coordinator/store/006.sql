-- The coordinator's own count of time, which no setting of the wall clock moves far. "wall" is the clock at the last count.
CREATE TABLE service_time (millis INTEGER NOT NULL, wall TEXT);
INSERT INTO service_time SELECT 0, max(submitted) FROM jobs;

-- The service time at which a job was closed. That of an earlier job counts back from the newest submission.
ALTER TABLE jobs ADD COLUMN closed_at INTEGER;
UPDATE jobs SET closed_at = coalesce(
    min(0, CAST((julianday(ended) - (SELECT julianday(wall) FROM service_time)) * 86400000 AS INTEGER)), 0)
WHERE closed = 1;

-- A completed attempt has a reason only if some of its evidence did not come with it.
CREATE INDEX attempts_lacking ON attempts (job) WHERE outcome = 'completed' AND reason IS NOT NULL;

-- What a follow-up does with its parent's point. Until now only the names of its report files told.
ALTER TABLE jobs ADD COLUMN action TEXT;
UPDATE jobs SET action = CASE WHEN report_files LIKE '%"replay_report.md"%' THEN 'replay'
                              WHEN report_files LIKE '%"minimize_report.md"%' THEN 'minimize' END;

-- Final reports are files, which the migration has written out by now. Packs were copies of the journal.
DROP TABLE report_parts;
DROP TABLE journal_packs;
