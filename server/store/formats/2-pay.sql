-- Rates are in millionths. A pair of them is either set or null together.
CREATE TABLE rates (
    project_id INTEGER NOT NULL REFERENCES projects,
    person TEXT NOT NULL,  -- the name in the form that all its spellings share
    work TEXT NOT NULL,  -- translate, review
    translator TEXT NOT NULL,
    per_word INTEGER NOT NULL,
    per_sentence INTEGER NOT NULL,
    PRIMARY KEY (project_id, person, work)
) WITHOUT ROWID;

-- One `riffle batch import` that stored something.
CREATE TABLE sheet_imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    file TEXT NOT NULL,
    translator TEXT NOT NULL,
    first_named TEXT NOT NULL,  -- the translator, before any move
    created_at TEXT NOT NULL,
    undone_at TEXT,
    retraction_id INTEGER REFERENCES retractions  -- made by undoing it
);

ALTER TABLE translations ADD COLUMN sheet_import_id INTEGER REFERENCES sheet_imports;
ALTER TABLE translations ADD COLUMN moved_to TEXT;  -- whose it is, if its sheet was imported under a wrong name
CREATE INDEX translations_by_sheet ON translations (sheet_import_id) WHERE sheet_import_id IS NOT NULL;

ALTER TABLE batches ADD COLUMN translator TEXT;  -- whom it is meant for
ALTER TABLE batches ADD COLUMN for_sheet INTEGER NOT NULL DEFAULT 0;  -- it never goes to Label Studio
ALTER TABLE batches ADD COLUMN unplaced_file TEXT;  -- an export's temporary file, until that has its real name
CREATE INDEX unplaced_batches ON batches (project_id) WHERE unplaced_file IS NOT NULL;

-- A task's price is what it holds while it is out, and what it earns once it is done.
ALTER TABLE tasks ADD COLUMN usual_per_word INTEGER;  -- the project's rate when it was made
ALTER TABLE tasks ADD COLUMN usual_per_sentence INTEGER;
ALTER TABLE tasks ADD COLUMN per_word INTEGER;  -- the rate of whoever did it
ALTER TABLE tasks ADD COLUMN per_sentence INTEGER;
ALTER TABLE tasks ADD COLUMN done INTEGER NOT NULL DEFAULT 0;  -- somebody has translated or reviewed it
ALTER TABLE tasks ADD COLUMN unpaid INTEGER NOT NULL DEFAULT 0;  -- done late, and no budget was free
ALTER TABLE tasks ADD COLUMN paid_at TEXT;
ALTER TABLE tasks ADD COLUMN redoes_id INTEGER REFERENCES tasks;  -- the paid task whose work was sent back
ALTER TABLE tasks ADD COLUMN ordered_in INTEGER REFERENCES batches;  -- where it waited before it joined a sheet
ALTER TABLE tasks ADD COLUMN sheet_import_id INTEGER REFERENCES sheet_imports;  -- the import in which it was done
CREATE INDEX unpaid_tasks ON tasks (project_id) WHERE unpaid;
CREATE INDEX tasks_by_sheet ON tasks (sheet_import_id) WHERE sheet_import_id IS NOT NULL;

UPDATE tasks SET done = paid OR state = 'answered', unpaid = state = 'answered' AND NOT paid,
    paid_at = iif(paid, answered_at, NULL);
-- Format 1 kept the price alone. Its part for the sentence is taken to be the present one wherever that fits.
UPDATE tasks SET usual_per_sentence = (
    SELECT CAST(round(1000000 * coalesce(json_extract(
        overrides, iif(tasks.kind = 'review', '$.review_rate_per_sentence', '$.rate_per_sentence')
    ), 0)) AS INTEGER) FROM projects WHERE id = project_id
) WHERE price IS NOT NULL;
UPDATE tasks SET usual_per_sentence = iif(price % words = 0, 0, price)
WHERE price IS NOT NULL AND (words = 0 OR price < usual_per_sentence OR (price - usual_per_sentence) % words);
UPDATE tasks SET usual_per_word = (price - usual_per_sentence) / max(words, 1) WHERE price IS NOT NULL;
UPDATE tasks SET per_word = usual_per_word, per_sentence = usual_per_sentence WHERE done;

-- What each task takes of the budget. Work that was sent back has had its words counted.
CREATE VIEW task_costs AS SELECT id, project_id,
    paid * (kind != 'review') * words AS paid_words,
    paid * coalesce(price, 0) AS paid_money,
    (state IN ('new', 'open') AND kind != 'review' AND redoes_id IS NULL) * words AS open_words,
    (state IN ('new', 'open')) * coalesce(price, 0) AS open_money
FROM tasks;

-- Running totals of that, so that paying for a row does not add up every task.
CREATE TABLE spending (
    project_id INTEGER PRIMARY KEY REFERENCES projects,
    paid_words INTEGER NOT NULL,
    paid_money INTEGER NOT NULL,
    open_words INTEGER NOT NULL,
    open_money INTEGER NOT NULL
);
INSERT INTO spending (project_id, paid_words, paid_money, open_words, open_money)
SELECT project_id, total(paid_words), total(paid_money), total(open_words), total(open_money) FROM task_costs GROUP BY 1;

CREATE TRIGGER spending_gains_a_task AFTER INSERT ON tasks BEGIN
    INSERT INTO spending (project_id, paid_words, paid_money, open_words, open_money)
    SELECT project_id, paid_words, paid_money, open_words, open_money FROM task_costs WHERE id = new.id
    ON CONFLICT DO UPDATE SET paid_words = paid_words + excluded.paid_words,
        paid_money = paid_money + excluded.paid_money, open_words = open_words + excluded.open_words,
        open_money = open_money + excluded.open_money;
END;
CREATE TRIGGER spending_loses_the_old_cost BEFORE UPDATE OF state, paid, price, redoes_id ON tasks BEGIN
    UPDATE spending SET (paid_words, paid_money, open_words, open_money) = (
        SELECT spending.paid_words - c.paid_words, spending.paid_money - c.paid_money,
            spending.open_words - c.open_words, spending.open_money - c.open_money FROM task_costs c WHERE id = old.id
    ) WHERE project_id = old.project_id;
END;
CREATE TRIGGER spending_gains_the_new_cost AFTER UPDATE OF state, paid, price, redoes_id ON tasks BEGIN
    UPDATE spending SET (paid_words, paid_money, open_words, open_money) = (
        SELECT spending.paid_words + c.paid_words, spending.paid_money + c.paid_money,
            spending.open_words + c.open_words, spending.open_money + c.open_money FROM task_costs c WHERE id = new.id
    ) WHERE project_id = new.project_id;
END;
