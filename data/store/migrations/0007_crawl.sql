-- Everyone the crawler has tried, as a keyed hash of the name. The table is kept in hash order, so that
-- a row's position does not lead to the list that was stored at the same time.
CREATE TABLE crawled_people (
    mark BLOB PRIMARY KEY,
    tries INTEGER NOT NULL,
    may_retry INTEGER NOT NULL  -- the last request for their list failed
) WITHOUT ROWID;

-- How far each title's stats pages have been read.
CREATE TABLE crawled_titles (
    anime_id INTEGER PRIMARY KEY,
    next_offset INTEGER NOT NULL,
    finished_on TEXT
);

CREATE TABLE crawl_state (
    hash_key BLOB NOT NULL,
    day TEXT,
    requests INTEGER NOT NULL  -- sent on that day
);
INSERT INTO crawl_state VALUES (randomblob(32), NULL, 0);
