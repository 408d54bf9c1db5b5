-- Trainings that were asked for out of a round's turn. The step that does one deletes its row.
CREATE TABLE training_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    kind TEXT NOT NULL  -- train, rebuild
);
INSERT INTO training_requests (project_id, kind) SELECT id, 'rebuild' FROM projects WHERE rebuild_requested;
INSERT INTO training_requests (project_id, kind) SELECT id, 'train' FROM projects WHERE train_requested;
ALTER TABLE projects DROP COLUMN train_requested;
ALTER TABLE projects DROP COLUMN rebuild_requested;
