-- The words of every source that has had a translation. A row stays when its translations go, as a search checks that.
CREATE VIRTUAL TABLE source_words USING fts5(words, content='', detail=none, columnsize=0, tokenize='ascii');

-- Sources of a project that differ only in case, final punctuation, numbers or codes have the same shape, a hash.
-- A segment's state can also be matched: its units have a match that is worth checking rather than buying.
CREATE TABLE shapes (
    segment_id INTEGER PRIMARY KEY REFERENCES segments,
    shape INTEGER NOT NULL,
    is_indexed INTEGER NOT NULL DEFAULT 0  -- it is in source_words
);
CREATE INDEX segments_by_shape ON shapes (shape, is_indexed);
