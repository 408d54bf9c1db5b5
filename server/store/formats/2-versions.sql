-- Where an import was read from, if its folder and name do not say: a single file's whole path, or the path within
-- its folder of the file in another language that stands in for it. None for an upload.
ALTER TABLE imports ADD COLUMN read_from TEXT;

-- Delivered files in which the translation has taken the place of the source, so that none is added as source text.
CREATE TABLE translated_files (
    sha256 TEXT NOT NULL,
    language TEXT NOT NULL,
    PRIMARY KEY (sha256, language)
) WITHOUT ROWID;
