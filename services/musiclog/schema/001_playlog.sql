-- Times are Unix seconds, and 0 for none. A day counts days since 1970 where the Mac then was.
CREATE TABLE snapshots (
    seq  INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    east INTEGER NOT NULL            -- the local offset, in seconds
) STRICT;

-- Each track as it was last seen. One that left the library stays, in case it returns.
CREATE TABLE tracks (
    number     INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    name       TEXT NOT NULL,
    artist     TEXT NOT NULL,
    album      TEXT NOT NULL,
    aliases    TEXT NOT NULL,        -- its earlier names, one on each line
    seconds    INTEGER NOT NULL,
    first_seen INTEGER NOT NULL,
    gone       INTEGER NOT NULL,
    count      INTEGER NOT NULL,
    last       INTEGER NOT NULL,     -- the newest play that count is known to hold
    peak       INTEGER NOT NULL,     -- the count before a reset, which iCloud may put back
    lost       INTEGER NOT NULL      -- how much the reset took
) STRICT;

-- One row for each count that a snapshot found changed: what Music said, and what that means.
CREATE TABLE changes (
    snapshot  INTEGER NOT NULL,
    track     INTEGER NOT NULL,
    count     INTEGER NOT NULL,
    step      INTEGER NOT NULL,      -- negative for a reset
    time      INTEGER NOT NULL,      -- where the plays are placed
    day       INTEGER NOT NULL,
    plays     INTEGER NOT NULL,      -- at most step: the rest was not listening
    uncertain INTEGER NOT NULL,
    late      INTEGER NOT NULL,
    PRIMARY KEY (day, snapshot, track)
) STRICT, WITHOUT ROWID;

CREATE TABLE facts (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;
