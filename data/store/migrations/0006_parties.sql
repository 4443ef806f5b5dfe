-- Ids are random, so that a button on a deleted party can never lead to another one.
CREATE TABLE parties (
    id TEXT PRIMARY KEY,
    channel_id INTEGER NOT NULL,
    changed_at TEXT NOT NULL,
    needs_tending INTEGER NOT NULL,
    body TEXT NOT NULL
);

CREATE INDEX parties_by_channel ON parties (channel_id);
CREATE INDEX parties_to_tend ON parties (id) WHERE needs_tending;

CREATE TABLE clubs (
    channel_id INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);
