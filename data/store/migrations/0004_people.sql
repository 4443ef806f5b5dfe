-- A person has a linked account or an imported list, never both.
CREATE TABLE people (
    user_id INTEGER PRIMARY KEY,
    account TEXT,
    imported_at TEXT,
    shared INTEGER NOT NULL DEFAULT 0,
    ids BLOB,
    scores BLOB,
    statuses BLOB,
    CHECK ((account IS NULL) != (imported_at IS NULL))
);

CREATE TABLE marks (
    user_id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('favorite', 'seen')),
    anime_id INTEGER NOT NULL,
    PRIMARY KEY (user_id, kind, anime_id)
) WITHOUT ROWID;
