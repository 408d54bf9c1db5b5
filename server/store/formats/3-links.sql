-- A personal link shows one batch to one person. It expires with the batch's rows.
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    batch_id INTEGER NOT NULL UNIQUE REFERENCES batches,
    token TEXT NOT NULL UNIQUE,
    sheet_import_id INTEGER REFERENCES sheet_imports,  -- where its latest answer was stored
    created_at TEXT NOT NULL,
    revoked_at TEXT
);

ALTER TABLE tasks ADD COLUMN returned_in INTEGER REFERENCES tasks;  -- the review that sent back the work it does again
ALTER TABLE tasks ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;  -- what Label Studio shows of it may have changed
CREATE INDEX outdated_tasks ON tasks (project_id) WHERE outdated;
UPDATE tasks SET outdated = 1 WHERE state = 'open' AND channel = 'studio';
