-- Ids are random, so that a button on a deleted result can never lead to another one.
CREATE TABLE results (
    id TEXT PRIMARY KEY,
    created_at TEXT NOT NULL,
    members TEXT NOT NULL,  -- a JSON array in lower case, by which a person's results are found and deleted
    body TEXT NOT NULL
);

CREATE INDEX results_by_age ON results (created_at);
