-- A file, a workbook's sheet or a folder, as of its latest reading. It has had this content since `content_since`.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    sheet TEXT NOT NULL,
    reading INTEGER NOT NULL,
    content_hash TEXT NOT NULL,
    content_since INTEGER NOT NULL,
    rows_total INTEGER NOT NULL,
    rows_read INTEGER NOT NULL,
    UNIQUE (path, sheet)
);

-- The rows of that reading that added no review.
CREATE TABLE set_aside (
    source INTEGER NOT NULL REFERENCES sources,
    row INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, row)
) WITHOUT ROWID;

-- One text about one drug cell, however often it was posted, with the versions that made its findings.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL UNIQUE,
    text_hash TEXT NOT NULL,
    language TEXT NOT NULL,
    model TEXT NOT NULL,
    tokeniser TEXT NOT NULL,
    thesaurus TEXT NOT NULL,
    text TEXT NOT NULL
);

-- A source's row. `columns` is a JSON object of all its cells but the text.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources,
    key TEXT NOT NULL,
    reading INTEGER NOT NULL,
    row INTEGER NOT NULL,
    review INTEGER NOT NULL REFERENCES reviews,
    date TEXT,
    rating REAL,
    columns TEXT NOT NULL
);
CREATE INDEX records_by_key ON records (source, key, reading);
CREATE INDEX records_by_review ON records (review);

-- The reviews that count, each with its first record. A replaced text has none until it is swept away.
CREATE VIEW counted AS SELECT review, min(id) AS record FROM records GROUP BY review;

-- `spans` is a JSON list of [start, end] in code points.
CREATE TABLE mentions (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    number INTEGER NOT NULL,
    label TEXT NOT NULL,
    spans TEXT NOT NULL,
    status TEXT NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (review, number)
) WITHOUT ROWID;

CREATE TABLE codes (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    mention INTEGER NOT NULL,
    system TEXT NOT NULL,
    code TEXT NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (review, mention, system, code)
) WITHOUT ROWID;

CREATE TABLE relations (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    label TEXT NOT NULL,
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    PRIMARY KEY (review, label, source, target)
) WITHOUT ROWID;

-- The drugs that a review is about. `drug` is a concept's code, or "?" and the stem of an uncoded name.
CREATE TABLE drugs (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    drug TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (review, drug)
) WITHOUT ROWID;

-- Which of those drugs a reaction or a complaint belongs to.
CREATE TABLE attributions (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    mention INTEGER NOT NULL,
    drug TEXT NOT NULL,
    PRIMARY KEY (review, mention, drug)
) WITHOUT ROWID;

-- medsem's own concepts, so that an index can be read without the vocabulary that coded it.
CREATE TABLE concepts (
    code TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    name_ru TEXT NOT NULL,
    mapped TEXT NOT NULL,
    mapped_name TEXT NOT NULL
) WITHOUT ROWID;

-- The rowid is the review's. Without `remove_diacritics 0`, й would be и.
CREATE VIRTUAL TABLE words USING fts5 (lemmas, tokenize = 'unicode61 remove_diacritics 0');
