-- Times are Unix milliseconds on the wall clock.
CREATE TABLE changes (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    plan_id    TEXT NOT NULL,            -- empty unless it is a step of a plan
    time       INTEGER NOT NULL,
    connection TEXT NOT NULL,
    app        TEXT NOT NULL,
    agent      TEXT NOT NULL,
    tool       TEXT NOT NULL,
    key        TEXT NOT NULL,            -- a hash, or empty
    arguments  TEXT NOT NULL,            -- a hash
    -- planned: no worker has claimed it. started: it may have been written. undecided: looking did not tell.
    stage      TEXT NOT NULL CHECK (stage IN ('planned', 'started', 'undecided', 'done', 'failed')),
    reason     TEXT NOT NULL DEFAULT '',
    removes    INTEGER NOT NULL,
    undoes     TEXT NOT NULL,
    undone_by  TEXT NOT NULL DEFAULT '',
    first_look INTEGER,                  -- when a look first found that it had not landed
    outline    TEXT NOT NULL,
    plan       TEXT NOT NULL,
    after      TEXT,
    result     TEXT                      -- kept only under a key, or for a step of a batch
) STRICT;
CREATE INDEX changes_by_time ON changes (time);
CREATE INDEX changes_by_key ON changes (key) WHERE key <> '';
CREATE INDEX changes_by_plan ON changes (plan_id);
CREATE INDEX changes_by_stage ON changes (stage);

-- The items that a change touched, under the ids that they have now.
CREATE TABLE items (
    change  INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    app     TEXT NOT NULL,
    item    TEXT NOT NULL,
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX items_by_item ON items (app, item);
CREATE INDEX items_by_change ON items (change);

CREATE TABLE renames (
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    app    TEXT NOT NULL,
    old    TEXT NOT NULL,
    new    TEXT NOT NULL
) STRICT;
CREATE INDEX renames_by_change ON renames (change);

CREATE TABLE confirmations (
    token TEXT PRIMARY KEY,
    time  INTEGER NOT NULL,
    call  TEXT NOT NULL,
    state TEXT NOT NULL
) STRICT;

CREATE TABLE refusals (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT,
    time       INTEGER NOT NULL,
    connection TEXT NOT NULL,
    app        TEXT NOT NULL,
    tool       TEXT NOT NULL,
    item       TEXT NOT NULL,
    code       TEXT NOT NULL,
    reason     TEXT NOT NULL
) STRICT;
CREATE INDEX refusals_by_time ON refusals (time);
