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

-- 0.1.0 also checked a sweep's hit on boards that it lent to it. Replayed now, a clean one of those would drop the hit, so only
-- the checks on the board that measured the point stay, and the others run again. A check's key is POINT/ARCH/NUMBER/BOARD.
DELETE FROM journal
WHERE job IN (SELECT number FROM jobs WHERE kind = 'sweep' AND action IS NULL) AND kind = 'result' AND key LIKE '%/%/%/%'
  AND json_valid(body) AND json_extract(body, '$.board.id') <> (
    SELECT json_extract(first.body, '$.board.id') FROM journal AS first
    WHERE first.job = journal.job AND first.kind = 'result' AND json_valid(first.body)
      AND first.key = substr(journal.key, 1, instr(journal.key, '/')) || json_extract(journal.body, '$.board.arch'));

-- What ended jobs leave for later ones, such as how far a suite's kernels have been swept.
CREATE TABLE carryover (key TEXT PRIMARY KEY, job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE, body TEXT NOT NULL);
CREATE INDEX carryover_by_job ON carryover (job);

ALTER TABLE tokens ADD COLUMN expires TEXT;

-- When a silent host was last heard.
ALTER TABLE hosts ADD COLUMN heard TEXT;

-- What each agent's data folder has counted for a board. Its history is the sum.
CREATE TABLE board_wear (board TEXT NOT NULL, agent TEXT NOT NULL, hangs INTEGER NOT NULL, resets INTEGER NOT NULL,
                         failed_resets INTEGER NOT NULL, PRIMARY KEY (board, agent));

-- Final reports are files, which the migration has written out by now. Packs were copies of the journal.
DROP TABLE report_parts;
DROP TABLE journal_packs;
