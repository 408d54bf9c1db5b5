ALTER TABLE terms ADD COLUMN rule TEXT NOT NULL DEFAULT 'use';  -- use, keep (do not translate), forbidden
CREATE INDEX terms_by_project ON terms (project_id);

-- The glossaries that were replaced or cleared, for an undo.
CREATE TABLE earlier_glossaries (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    terms TEXT NOT NULL  -- JSON: the source, target, note and rule of each
);
