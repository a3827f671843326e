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
