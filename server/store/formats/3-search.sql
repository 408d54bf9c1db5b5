-- The words of every source, and of every text that a segment has had. `search_index.py` says what a row's id holds.
CREATE VIRTUAL TABLE search_words USING fts5(words, content='', columnsize=0, tokenize='ascii');

-- The texts in that index besides the sources, so that each enters it once.
CREATE TABLE searched_texts (
    segment_id INTEGER NOT NULL REFERENCES segments,
    digest BLOB NOT NULL,
    PRIMARY KEY (segment_id, digest)
) WITHOUT ROWID;

-- The highest ids that have entered the index. It has one row once the index is built.
CREATE TABLE search_progress (segment_id INTEGER NOT NULL, translation_id INTEGER NOT NULL);

-- Each machine text that a delivery gave a segment, with its confidence.
CREATE TABLE delivered_texts (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    segment_id INTEGER NOT NULL REFERENCES segments,
    text TEXT NOT NULL,
    confidence REAL NOT NULL,
    is_current INTEGER NOT NULL DEFAULT 1,  -- the segment's latest delivery gave it
    created_at TEXT NOT NULL
);
CREATE INDEX delivered_by_segment ON delivered_texts (segment_id, is_current);
CREATE INDEX delivered_by_confidence ON delivered_texts (project_id, confidence, segment_id, is_current) WHERE is_current;

-- A correction can be for a whole segment. It then also serves units that come later, and pairs that have no unit.
ALTER TABLE translations ADD COLUMN for_segment INTEGER NOT NULL DEFAULT 0;
ALTER TABLE translations ADD COLUMN replaced_by INTEGER REFERENCES translations;  -- that correction, for a suspect
CREATE INDEX translations_by_people ON translations (project_id) WHERE import_id IS NULL;
CREATE INDEX rejected_translations ON translations (project_id) WHERE status = 'rejected';

-- The highest task id when a lead last asked for the segment to be translated, in spite of any match or earlier skip.
ALTER TABLE segments ADD COLUMN wanted_after INTEGER;
