-- The pool's segments that serve as the dev set of a project with none of its own, oldest first. Only a checkpoint of
-- the kind last has learned any of them.
CREATE TABLE held_out (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    segment_id INTEGER NOT NULL UNIQUE REFERENCES segments
);
CREATE INDEX held_out_by_project ON held_out (project_id);

ALTER TABLE rounds ADD COLUMN on_held_out INTEGER NOT NULL DEFAULT 0;  -- its dev score is on those segments
ALTER TABLE rounds ADD COLUMN start_score_id INTEGER REFERENCES scores;  -- of the champion before it trained
-- What it added to dev chrF++, on the same sentences before and after, with a 95% paired interval.
ALTER TABLE rounds ADD COLUMN gain REAL;
ALTER TABLE rounds ADD COLUMN gain_low REAL;
ALTER TABLE rounds ADD COLUMN gain_high REAL;
