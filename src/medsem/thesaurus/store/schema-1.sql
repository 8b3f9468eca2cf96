-- `stamp` is a hash of all that was imported, by which an index knows that its codes are out of date.
CREATE TABLE systems (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    release TEXT NOT NULL,
    stamp TEXT NOT NULL,
    concepts INTEGER NOT NULL,
    retired INTEGER NOT NULL,
    terms INTEGER NOT NULL,
    languages TEXT NOT NULL,
    levels TEXT NOT NULL
);

CREATE TABLE concepts (
    system INTEGER NOT NULL,
    code TEXT NOT NULL,
    level TEXT NOT NULL,
    is_retired INTEGER NOT NULL,
    PRIMARY KEY (system, code)
) WITHOUT ROWID;

-- A concept's name is its first term.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    system INTEGER NOT NULL,
    code TEXT NOT NULL,
    text TEXT NOT NULL,
    language TEXT NOT NULL,
    is_preferred INTEGER NOT NULL
);
CREATE INDEX terms_by_code ON terms (system, code);

CREATE TABLE parents (
    system INTEGER NOT NULL,
    code TEXT NOT NULL,
    parent TEXT NOT NULL,
    PRIMARY KEY (system, code, parent)
) WITHOUT ROWID;
CREATE INDEX children ON parents (system, parent);

CREATE TABLE cross_references (
    system INTEGER NOT NULL,
    code TEXT NOT NULL,
    other TEXT NOT NULL,
    target TEXT NOT NULL,
    closeness TEXT NOT NULL,
    PRIMARY KEY (system, code, other, target, closeness)
) WITHOUT ROWID;

CREATE TABLE successors (
    system INTEGER NOT NULL,
    code TEXT NOT NULL,
    successor TEXT NOT NULL,
    PRIMARY KEY (system, code, successor)
) WITHOUT ROWID;
CREATE INDEX predecessors ON successors (system, successor);

-- The next three tables are made from the terms. `key` is a hash of one way to spell a term.
CREATE TABLE keys (
    system INTEGER NOT NULL,
    key INTEGER NOT NULL,
    term INTEGER NOT NULL,
    PRIMARY KEY (system, key, term)
) WITHOUT ROWID;

-- The terms' vectors by one encoder lie in cells around these centres. Vectors are rows of signed bytes.
CREATE TABLE centres (
    system INTEGER NOT NULL,
    encoder TEXT NOT NULL,
    vectors BLOB NOT NULL,
    PRIMARY KEY (system, encoder)
);

-- A part of a cell. `terms` are 64-bit little-endian ids, and `codes` a JSON list.
CREATE TABLE cells (
    system INTEGER NOT NULL,
    encoder TEXT NOT NULL,
    cell INTEGER NOT NULL,
    terms BLOB NOT NULL,
    codes TEXT NOT NULL,
    vectors BLOB NOT NULL
);
CREATE INDEX cells_by_number ON cells (system, encoder, cell);
