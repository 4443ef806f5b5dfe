-- Columns up to relations_known mirror data.titles.Title. Lists of names are JSON arrays.
CREATE TABLE titles (
    anime_id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    title_english TEXT,
    title_japanese TEXT,
    synonyms TEXT NOT NULL,
    type TEXT,
    episodes INTEGER,
    duration_min REAL,
    status TEXT,
    season TEXT,
    year INTEGER,
    start_date TEXT,
    end_date TEXT,
    genres TEXT NOT NULL,
    themes TEXT NOT NULL,
    demographics TEXT NOT NULL,
    studios TEXT NOT NULL,
    source TEXT,
    age_rating TEXT,
    nsfw INTEGER NOT NULL,
    score REAL,
    members INTEGER,
    image_url TEXT,
    synopsis TEXT,
    anilist_id INTEGER,
    relations_known INTEGER NOT NULL,
    adult INTEGER NOT NULL,
    fetched INTEGER NOT NULL  -- MAL itself has described it, so a table is no longer the freshest source
);
-- Lets titles be counted without reading them.
CREATE INDEX titles_relations_known ON titles (relations_known);

-- "related_id is the relation of anime_id". Either title may be missing from the catalogue.
CREATE TABLE relations (
    anime_id INTEGER NOT NULL,
    related_id INTEGER NOT NULL,
    relation TEXT NOT NULL,
    PRIMARY KEY (anime_id, related_id, relation)
) WITHOUT ROWID;

-- The last request for each title's own page or API record.
CREATE TABLE detail_checks (
    anime_id INTEGER PRIMARY KEY,
    checked_on TEXT NOT NULL,
    answered INTEGER NOT NULL
);

CREATE TABLE catalog_state (
    revision TEXT NOT NULL,  -- random, so that a restored backup cannot reuse one with other contents
    imported_at TEXT,
    loading INTEGER NOT NULL
);
INSERT INTO catalog_state VALUES (lower(hex(randomblob(8))), NULL, 0);
