-- Ids are random, so that a button on a deleted party can never lead to another one.
CREATE TABLE parties (
    id TEXT PRIMARY KEY,
    channel_id INTEGER NOT NULL,
    changed_at TEXT NOT NULL,
    awaits_poll INTEGER NOT NULL,  -- a poll is still to be counted, or its winner to be announced
    body TEXT NOT NULL
);

CREATE INDEX parties_by_channel ON parties (channel_id);
CREATE INDEX parties_awaiting_polls ON parties (id) WHERE awaits_poll;

CREATE TABLE clubs (
    channel_id INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);
