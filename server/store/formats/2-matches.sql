-- The words of every source that has had a translation. A row stays when its translations go, as a search checks that.
CREATE VIRTUAL TABLE source_words USING fts5(words, content='', detail=none, columnsize=0, tokenize='ascii');

-- Sources of a project that differ only in case, final punctuation, numbers or codes have the same shape, a hash.
-- A segment's state can also be matched: its units have a match that is worth checking rather than buying.
CREATE TABLE shapes (
    segment_id INTEGER PRIMARY KEY REFERENCES segments,
    shape INTEGER NOT NULL,
    indexed_after INTEGER  -- the highest translation id when it entered source_words; none until then
);
CREATE INDEX segments_by_shape ON shapes (shape, indexed_after);

-- The translations that the other segments of a shape were last settled with.
CREATE TABLE templates (shape INTEGER PRIMARY KEY, translation_ids TEXT NOT NULL);

-- It rises whenever a project's translations may have changed.
CREATE TABLE memory_revisions (project_id INTEGER PRIMARY KEY REFERENCES projects, revision INTEGER NOT NULL);

-- A fingerprint of what the memory gave a segment's latest draft, and the revision at which that last held.
CREATE TABLE draft_bases (
    segment_id INTEGER PRIMARY KEY REFERENCES segments,
    basis TEXT NOT NULL,
    revision INTEGER NOT NULL
);

-- The share of any rate that a task earns. A near match can lower it, when the task is made and never after.
ALTER TABLE tasks ADD COLUMN rate_share REAL NOT NULL DEFAULT 1;
