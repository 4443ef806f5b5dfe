-- Times are ISO 8601 in UTC.
CREATE TABLE jobs (
    name TEXT PRIMARY KEY,
    due_at TEXT NOT NULL,
    succeeded_at TEXT,
    failing_since TEXT,
    error TEXT,
    alerted INTEGER NOT NULL DEFAULT 0
);

-- Seasons and ranking pages. When each is next due follows from these times and today's date.
CREATE TABLE listings (
    name TEXT PRIMARY KEY,
    fetched_at TEXT,
    failed_at TEXT  -- cleared by the next success
);

-- The last day's requests for title pages, which are rationed.
CREATE TABLE title_page_requests (
    made_at TEXT NOT NULL
);

-- The last attempt to train the local layer.
CREATE TABLE retraining (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    tried_at TEXT NOT NULL,
    lists_revision INTEGER NOT NULL,
    starter TEXT NOT NULL,
    left_a_layer INTEGER NOT NULL
);
