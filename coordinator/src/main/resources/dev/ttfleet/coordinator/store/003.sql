-- A job's new attempts are numbered above this. A restore from a backup raises it.
ALTER TABLE jobs ADD COLUMN attempt_floor INTEGER NOT NULL DEFAULT 0;
