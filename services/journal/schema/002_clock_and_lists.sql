-- A file of format 1 may have some of these already: release 2.1 added them without a new number.

-- The days on which the journal was used, by the clock of the time, counted from 1970.
CREATE TABLE IF NOT EXISTS days (day INTEGER PRIMARY KEY) STRICT;

-- When a removal counts toward the limit, if the clock was set back behind its own time.
CREATE TABLE IF NOT EXISTS recounted (
    change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
    time   INTEGER NOT NULL
) STRICT;

CREATE INDEX IF NOT EXISTS changes_that_remove ON changes (time) WHERE removes > 0;
CREATE INDEX IF NOT EXISTS changes_to_list ON changes (time, app, connection, outline -> '$.needs');
CREATE INDEX IF NOT EXISTS changes_of_self_test ON changes (time) WHERE connection = 'selftest';

ALTER TABLE refusals ADD COLUMN remote INTEGER NOT NULL DEFAULT 0;
ALTER TABLE refusals ADD COLUMN client TEXT NOT NULL DEFAULT '';
UPDATE refusals SET remote = 1, code = replace(code, ', remote', '') WHERE code LIKE '%, remote';

-- The front keeps confirmations with their plans. These held for ten minutes.
DROP TABLE confirmations;
