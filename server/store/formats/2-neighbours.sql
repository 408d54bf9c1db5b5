-- How nearest-neighbour decoding last scored with a model, and so whether it is on.
CREATE TABLE neighbour_tunings (
    project_id INTEGER NOT NULL REFERENCES projects,
    model TEXT NOT NULL,  -- names the weights and the decoding settings
    memory_size INTEGER NOT NULL,
    floor REAL,  -- this and the next are NULL if it is off
    most REAL,
    pairs INTEGER NOT NULL,
    plain_chrf REAL NOT NULL,
    best_chrf REAL NOT NULL,
    PRIMARY KEY (project_id, model)
) WITHOUT ROWID;
