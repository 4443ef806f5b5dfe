-- Nameless lists, as little-endian arrays.
CREATE TABLE training_lists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,  -- of the contents and their mark, so that importing a file again adds nothing
    fetched_on TEXT NOT NULL,
    entries INTEGER NOT NULL,
    ids BLOB NOT NULL,
    scores BLOB NOT NULL,
    statuses BLOB NOT NULL
);
-- Lets the summary skip the arrays.
CREATE INDEX training_lists_summary ON training_lists (fetched_on, entries);
