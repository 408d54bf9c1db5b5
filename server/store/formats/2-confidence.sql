-- Machine texts that were written without sight of a translation of their source: drafts, and the dev set's.
-- Once a person has translated the source, each is an example that confidence learns from.
CREATE TABLE predictions (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    checkpoint_id INTEGER NOT NULL REFERENCES checkpoints,
    source_digest BLOB NOT NULL,
    text TEXT NOT NULL,
    features TEXT NOT NULL,  -- JSON, by name
    dev_run TEXT,  -- for the dev set's, a fingerprint of what they were written with
    UNIQUE (checkpoint_id, source_digest)
);
CREATE INDEX predictions_by_project ON predictions (project_id);
