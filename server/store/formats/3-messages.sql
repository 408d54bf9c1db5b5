-- An app's file has its translations in another: where that one is delivered, and the workspace's copy if it exists.
ALTER TABLE imports ADD COLUMN target_name TEXT;
ALTER TABLE imports ADD COLUMN target_file TEXT;

-- What deliveries wrote under each key, since these formats have no mark for the model's text or for an outdated one.
CREATE TABLE delivered_messages (
    project_id INTEGER NOT NULL REFERENCES projects (id),
    text_digest BLOB NOT NULL,
    unit_id TEXT NOT NULL,
    form TEXT NOT NULL,
    source TEXT NOT NULL,
    is_finished INTEGER NOT NULL,
    PRIMARY KEY (project_id, text_digest, unit_id, form, source)
) WITHOUT ROWID;
