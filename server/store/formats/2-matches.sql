-- The words of every source that has had a translation. A row stays when its translations go, as a search checks that.
CREATE VIRTUAL TABLE source_words USING fts5(words, content='', detail=none, columnsize=0, tokenize='ascii');
CREATE TABLE indexed_sources (segment_id INTEGER PRIMARY KEY REFERENCES segments);
