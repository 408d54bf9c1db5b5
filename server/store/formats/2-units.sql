-- One `riffle add` of a folder. It is undone as a whole.
CREATE TABLE additions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects
);

-- An import is one version of a file, and its name is the file's path. Its state can also be replaced or gone.
ALTER TABLE imports ADD COLUMN folder TEXT;  -- where its folder was last added from; none for a single file
ALTER TABLE imports ADD COLUMN previous_id INTEGER REFERENCES imports;
ALTER TABLE imports ADD COLUMN added_by INTEGER REFERENCES additions;
ALTER TABLE imports ADD COLUMN ended_by INTEGER REFERENCES additions;
-- What the file's own translations count as: finished, unfinished (--retranslate), or ignored (a corpus as a pool).
ALTER TABLE imports ADD COLUMN own_translations TEXT NOT NULL DEFAULT 'finished';
-- Whether it is wanted whole, as opposed to a corpus whose near-duplicates are not worth buying.
ALTER TABLE imports ADD COLUMN is_document INTEGER NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN reading INTEGER NOT NULL DEFAULT 1;  -- the version of the readers that made its units
ALTER TABLE imports ADD COLUMN unused_translations INTEGER;  -- finished ones that an older reading passed over
CREATE INDEX imports_by_project ON imports (project_id, state);

ALTER TABLE occurrences RENAME TO units;
DROP INDEX occurrences_by_segment;
CREATE INDEX units_by_segment ON units (segment_id, barred);
ALTER TABLE units ADD COLUMN form TEXT;  -- which plural form it is
ALTER TABLE units ADD COLUMN also_source TEXT;
ALTER TABLE units ADD COLUMN max_length INTEGER;
ALTER TABLE units ADD COLUMN is_learnable INTEGER NOT NULL DEFAULT 1;  -- not if the reader could not show all of it
ALTER TABLE units ADD COLUMN unfinished TEXT;  -- a person's text that the file marks as not finished
ALTER TABLE units ADD COLUMN previous_source TEXT;  -- what that text was written for, if the file says so
ALTER TABLE units ADD COLUMN marked_after INTEGER;  -- paid translations with higher ids came after that mark
ALTER TABLE units ADD COLUMN correction_id INTEGER REFERENCES translations;
ALTER TABLE units ADD COLUMN earlier_correction_id INTEGER REFERENCES translations;  -- of an earlier version's unit

-- A segment's digest is its source's 16 bytes. One for a context, a plural form or a layout of lines has a zero byte
-- and 8 more after those, so the segments of one source stand together in the index.
ALTER TABLE segments ADD COLUMN lines TEXT;  -- the source with its line breaks and indents, if it has any
CREATE VIEW same_source AS
SELECT a.id AS segment_id, b.id AS other_id FROM segments a CROSS JOIN segments b ON b.project_id = a.project_id
AND b.digest BETWEEN substr(a.digest, 1, 16) AND CAST(substr(a.digest, 1, 16) || x'01' AS BLOB);

-- What deliveries got from a model. It saves decoding again, and tells a model's text from a person's edit of it.
CREATE TABLE machine_texts (
    project_id INTEGER NOT NULL REFERENCES projects,
    source_digest BLOB NOT NULL,
    text_digest BLOB NOT NULL,
    inputs TEXT NOT NULL,  -- a fingerprint of the exact source, hints, weights and decoding settings that last gave it
    text TEXT NOT NULL,
    placed TEXT NOT NULL,  -- JSON
    certainty TEXT NOT NULL,  -- JSON
    PRIMARY KEY (project_id, source_digest, text_digest)
) WITHOUT ROWID;

-- Files outside the workspace that a command wrote, and so may overwrite while they are unchanged.
CREATE TABLE written_files (path TEXT PRIMARY KEY, sha256 TEXT NOT NULL) WITHOUT ROWID;

ALTER TABLE projects ADD COLUMN group_name TEXT COLLATE NOCASE;  -- shared by sibling projects

-- A text that a delivery last marked as one to check, and the highest translation id that does not settle the doubt.
CREATE TABLE delivered_doubts (
    segment_id INTEGER PRIMARY KEY REFERENCES segments,
    text TEXT NOT NULL,
    marked_after INTEGER NOT NULL
);

CREATE INDEX corrections ON translations (segment_id) WHERE origin = 'correction';
