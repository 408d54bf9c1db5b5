-- A project's base model can change, so each checkpoint and training says which one it comes from.
ALTER TABLE checkpoints ADD COLUMN model TEXT NOT NULL DEFAULT '';
ALTER TABLE checkpoints ADD COLUMN model_licence TEXT;
-- It was made for a base change, and has not been the champion.
ALTER TABLE checkpoints ADD COLUMN is_challenger INTEGER NOT NULL DEFAULT 0;
UPDATE checkpoints SET (model, model_licence) = (SELECT model, model_licence FROM projects WHERE id = project_id);
ALTER TABLE trainings ADD COLUMN model TEXT NOT NULL DEFAULT '';
UPDATE trainings SET model = (SELECT model FROM projects WHERE id = project_id);

-- For a request of the kind base.
ALTER TABLE training_requests ADD COLUMN model TEXT;
ALTER TABLE training_requests ADD COLUMN model_licence TEXT;

-- Each model's latest audition.
CREATE TABLE auditions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    model TEXT NOT NULL,
    inputs TEXT NOT NULL,  -- a fingerprint of the pairs and settings; only rows with the same one are compared
    result TEXT NOT NULL,  -- JSON
    created_at TEXT NOT NULL,
    UNIQUE (project_id, model)
);
