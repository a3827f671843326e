-- A job's priority is in its order too, but a list of jobs must not read their plans.
ALTER TABLE jobs ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;
UPDATE jobs SET priority = coalesce(
  (SELECT json_extract(body, '$.priority') FROM orders WHERE job = number AND json_valid(body)), 0);

-- Finds one point's logs in a job of a million.
CREATE INDEX attempts_by_unit ON attempts (job, unit);
