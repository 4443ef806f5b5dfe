-- A person may have both a linked account and an imported list. One of them is in use.
CREATE TABLE people (
    user_id INTEGER PRIMARY KEY,
    uses_import INTEGER NOT NULL,
    account TEXT,
    imported_at TEXT,
    shared INTEGER NOT NULL DEFAULT 0,
    ids BLOB,
    scores BLOB,
    statuses BLOB,
    CHECK (CASE WHEN uses_import THEN imported_at ELSE account END IS NOT NULL)
);

CREATE TABLE marks (
    user_id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('favorite', 'seen')),
    anime_id INTEGER NOT NULL,
    PRIMARY KEY (user_id, kind, anime_id)
) WITHOUT ROWID;
