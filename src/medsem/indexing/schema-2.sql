-- What only some mentions have, as JSON: the cue's [start, end], an object of attributes, and [low, high, unit].
CREATE TABLE details (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    mention INTEGER NOT NULL,
    cue TEXT,
    attributes TEXT,
    value TEXT,
    PRIMARY KEY (review, mention)
) WITHOUT ROWID;

-- The labels that each model can give. A review whose model lacks a label says nothing about that label.
CREATE TABLE model_labels (
    model TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (model, label)
) WITHOUT ROWID;

-- The codes of a review's drug under the name that the review or its drug cell gives it.
CREATE TABLE drug_codes (
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    drug TEXT NOT NULL,
    system TEXT NOT NULL,
    code TEXT NOT NULL,
    PRIMARY KEY (review, drug, system, code)
) WITHOUT ROWID;
