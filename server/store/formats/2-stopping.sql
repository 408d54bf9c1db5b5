-- A fingerprint of what a finished project's reason was true of.
ALTER TABLE projects ADD COLUMN stopped_on TEXT;
