-- A project from an earlier release keeps its rounds of 100 sentences and its picks, until it is given a `goal`.
ALTER TABLE projects ADD COLUMN predates_goals INTEGER NOT NULL DEFAULT 0;
UPDATE projects SET predates_goals = 1;

-- By path, so that it holds for a file's later versions too. A file with no row has the normal priority.
CREATE TABLE file_priorities (
    project_id INTEGER NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    priority TEXT NOT NULL,  -- low, high, people-only
    PRIMARY KEY (project_id, name)
) WITHOUT ROWID;

-- How good the model's text for a segment was last expected to be.
CREATE TABLE estimates (
    segment_id INTEGER PRIMARY KEY REFERENCES segments,
    checkpoint_id INTEGER REFERENCES checkpoints,  -- none for a base model that is not in the workspace yet
    inputs TEXT NOT NULL,  -- a fingerprint of the weights, the decoding settings and what confidence had learned from
    characters INTEGER NOT NULL,
    confidence REAL NOT NULL
);
