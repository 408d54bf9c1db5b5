-- Format version 1. A released format is never edited: a change is the next file.

CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    key TEXT NOT NULL UNIQUE,  -- marks its Label Studio projects
    webhook_secret TEXT NOT NULL,
    signing_key TEXT NOT NULL,  -- of its tasks' uids; unlike those two, it never leaves the workspace
    source_lang TEXT NOT NULL,
    target_lang TEXT NOT NULL,
    model TEXT NOT NULL,
    model_licence TEXT,
    overrides TEXT NOT NULL,  -- JSON: only the settings that the user gave
    state TEXT NOT NULL DEFAULT 'new',  -- new, running, paused, finished, failed
    reason TEXT NOT NULL DEFAULT '',  -- what it waits for, or why it stopped
    studio_problem TEXT NOT NULL DEFAULT '',
    progress TEXT,  -- JSON: stage, done, total
    champion_id INTEGER REFERENCES checkpoints,
    train_requested INTEGER NOT NULL DEFAULT 0,
    rebuild_requested INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    retry_at TEXT,
    job_seconds REAL NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL
);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    role TEXT NOT NULL,  -- pool, labeled, dev, test, background, aim, monolingual
    licence TEXT,
    state TEXT NOT NULL DEFAULT 'staging',  -- staging, active, undone
    fingerprint TEXT NOT NULL,  -- of the bytes and the options
    file TEXT NOT NULL,  -- the workspace's copy
    options TEXT NOT NULL,  -- JSON
    units INTEGER NOT NULL DEFAULT 0,
    segments INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL
);

CREATE TABLE segments (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    digest BLOB NOT NULL,
    text TEXT NOT NULL,
    words INTEGER NOT NULL,
    bought_as TEXT,  -- dev or test, if it was taken from the pool for that
    trained INTEGER NOT NULL DEFAULT 0,
    -- The last three follow from the other tables, and only segments.settle writes them.
    role TEXT,  -- pool, dev, test, background; none while no active import holds it
    state TEXT,  -- free, taken, set_aside, translated
    translation_id INTEGER,  -- the version in use
    UNIQUE (project_id, digest)
);
CREATE INDEX segments_by_role ON segments (project_id, role, state) WHERE role IS NOT NULL;

-- Running totals of segments, so that a status never counts a million rows.
CREATE TABLE tallies (
    project_id INTEGER NOT NULL REFERENCES projects,
    role TEXT NOT NULL,
    state TEXT NOT NULL,
    segments INTEGER NOT NULL,
    words INTEGER NOT NULL,
    PRIMARY KEY (project_id, role, state)
) WITHOUT ROWID;

CREATE TABLE occurrences (
    import_id INTEGER NOT NULL REFERENCES imports,
    position INTEGER NOT NULL,
    segment_id INTEGER NOT NULL REFERENCES segments,
    file_row INTEGER NOT NULL,
    unit_id TEXT,
    context TEXT,
    note TEXT,
    target TEXT,
    barred INTEGER NOT NULL DEFAULT 0,  -- it could not join the import's dev or test set
    PRIMARY KEY (import_id, position)
) WITHOUT ROWID;
CREATE INDEX occurrences_by_segment ON occurrences (segment_id, barred);

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    number INTEGER NOT NULL,
    step TEXT NOT NULL DEFAULT 'selecting',  -- selecting, publishing, translating, training, done
    reserve_picked INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    published_at TEXT,
    finished_at TEXT,
    -- Its point on the learning curve. The counts are cumulative, of what was paid for from the pool.
    champion_id INTEGER REFERENCES checkpoints,
    sentences INTEGER,
    words INTEGER,
    dev_score_id INTEGER REFERENCES scores,
    test_score_id INTEGER REFERENCES scores,
    UNIQUE (project_id, number)
);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    purpose TEXT NOT NULL,  -- train, dev, test, reserve, offline, review, redo, second, recovered
    held INTEGER NOT NULL DEFAULT 0,  -- a reserve that is not to be published yet
    selection TEXT,  -- JSON: strategy, considered, held_back
    created_at TEXT NOT NULL
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    project_id INTEGER NOT NULL REFERENCES projects,
    batch_id INTEGER NOT NULL REFERENCES batches,
    round_id INTEGER REFERENCES rounds,  -- the round that waits for it, if one does
    segment_id INTEGER NOT NULL REFERENCES segments,
    kind TEXT NOT NULL,  -- translate, second, review
    role TEXT NOT NULL,  -- labeled, dev, test
    state TEXT NOT NULL DEFAULT 'new',  -- new, open, answered, skipped, bad_source, empty, withdrawn
    channel TEXT,  -- studio, sheet or oracle; claimed before it is sent
    recalled INTEGER NOT NULL DEFAULT 0,  -- to be withdrawn from Label Studio
    rank INTEGER,
    score REAL,
    draft TEXT,
    draft_checkpoint_id INTEGER REFERENCES checkpoints,  -- the last champion that had the chance to write it
    comment TEXT NOT NULL DEFAULT '',
    reviews_id INTEGER REFERENCES translations,
    words INTEGER NOT NULL,
    price INTEGER,  -- in millionths, fixed when it is made
    paid INTEGER NOT NULL DEFAULT 0,
    translator TEXT,
    seconds REAL,
    created_at TEXT NOT NULL,
    answered_at TEXT,
    expires_at TEXT
);
CREATE INDEX tasks_by_segment ON tasks (segment_id);
CREATE INDEX tasks_by_state ON tasks (project_id, state);
CREATE INDEX tasks_by_round ON tasks (round_id);
CREATE INDEX tasks_by_batch ON tasks (batch_id);

-- The last form in which each answer was seen, so that seeing it again changes nothing.
CREATE TABLE answers (
    task_id INTEGER NOT NULL REFERENCES tasks,
    answer_id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (task_id, answer_id)
) WITHOUT ROWID;

CREATE TABLE retractions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    subject TEXT NOT NULL,
    created_at TEXT NOT NULL,
    undone_at TEXT
);

CREATE TABLE translations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    segment_id INTEGER NOT NULL REFERENCES segments,
    role TEXT NOT NULL,  -- labeled, dev, test, background
    origin TEXT NOT NULL,  -- human, imported, oracle
    text TEXT NOT NULL,  -- as typed
    translator TEXT,
    seconds REAL,
    draft TEXT,
    edit_share REAL,
    agreement REAL,  -- of a second opinion: its chrF++ with another person's translation
    task_id INTEGER REFERENCES tasks,
    answer_id TEXT,
    import_id INTEGER REFERENCES imports,
    is_second INTEGER NOT NULL DEFAULT 0,  -- a second opinion, used only if the first is gone
    status TEXT NOT NULL DEFAULT 'accepted',  -- accepted, suspect, rejected, replaced, withdrawn
    findings TEXT NOT NULL DEFAULT '[]',  -- JSON
    reviewed INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL
);
CREATE INDEX translations_by_segment ON translations (segment_id);
CREATE INDEX translations_by_project ON translations (project_id);
CREATE INDEX translations_by_task ON translations (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX suspect_translations ON translations (project_id) WHERE status = 'suspect';
CREATE INDEX translations_by_import ON translations (import_id) WHERE import_id IS NOT NULL;

CREATE TRIGGER translations_are_never_deleted BEFORE DELETE ON translations
BEGIN SELECT RAISE(ABORT, 'translations are append-only'); END;
CREATE TRIGGER translations_are_never_rewritten BEFORE UPDATE OF text, translator, segment_id ON translations
BEGIN SELECT RAISE(ABORT, 'translations are append-only'); END;

-- Retractions may overlap, and a translation is back only when every one of them is undone.
CREATE TABLE retracted (
    translation_id INTEGER NOT NULL REFERENCES translations,
    retraction_id INTEGER NOT NULL REFERENCES retractions,
    PRIMARY KEY (translation_id, retraction_id)
) WITHOUT ROWID;
CREATE INDEX retracted_by_retraction ON retracted (retraction_id);

CREATE VIEW standing_translations AS
SELECT * FROM translations WHERE NOT EXISTS (SELECT 1 FROM retracted WHERE translation_id = translations.id);

CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    parent_id INTEGER REFERENCES checkpoints,
    kind TEXT NOT NULL,  -- base, or the kind of the training that made it
    folder TEXT NOT NULL,  -- never reused, so it also names the weights
    source_lang TEXT NOT NULL,
    target_lang TEXT NOT NULL,
    spelling TEXT NOT NULL DEFAULT '{}',  -- JSON: the character rules that it was trained under
    pruned INTEGER NOT NULL DEFAULT 0,
    dev_score_id INTEGER REFERENCES scores,  -- the latest
    test_score_id INTEGER REFERENCES scores,
    created_at TEXT NOT NULL
);

-- What a checkpoint learned on top of its parent.
CREATE TABLE learned (
    checkpoint_id INTEGER NOT NULL REFERENCES checkpoints,
    translation_id INTEGER NOT NULL REFERENCES translations,
    PRIMARY KEY (checkpoint_id, translation_id)
) WITHOUT ROWID;
CREATE INDEX learned_by_translation ON learned (translation_id);

CREATE TABLE scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder TEXT NOT NULL,
    set_hash TEXT NOT NULL,
    decoding TEXT NOT NULL,
    segments INTEGER NOT NULL,
    chrf REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    signature TEXT NOT NULL,
    metric TEXT NOT NULL,  -- the project's dev_metric
    score REAL NOT NULL,
    evaluation TEXT NOT NULL,  -- JSON, with the outputs
    sources TEXT NOT NULL,  -- JSON
    UNIQUE (folder, set_hash, decoding)
);

CREATE TABLE trainings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    round_id INTEGER REFERENCES rounds,
    kind TEXT NOT NULL,  -- background, imported, round, rebuild, extra, synthetic, final, reverse, reverse background
    inputs TEXT,  -- a fingerprint, so that the same run is never made twice
    pairs INTEGER NOT NULL,
    synthetic_pairs INTEGER NOT NULL DEFAULT 0,
    seed INTEGER NOT NULL,
    checkpoint_id INTEGER REFERENCES checkpoints,  -- none if the champion stayed
    result TEXT NOT NULL,  -- JSON, with every candidate
    created_at TEXT NOT NULL
);

CREATE TABLE synthetic_pairs (
    project_id INTEGER NOT NULL REFERENCES projects,
    source TEXT NOT NULL,
    target TEXT NOT NULL
);

CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    note TEXT NOT NULL
);

CREATE TABLE studio_links (
    project_id INTEGER NOT NULL REFERENCES projects,
    screen TEXT NOT NULL,  -- translate, review
    studio_id INTEGER NOT NULL,
    cursor TEXT,
    PRIMARY KEY (project_id, screen)
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects,
    kind TEXT NOT NULL,
    message TEXT NOT NULL,
    once TEXT,  -- an event with the same value is not stored again
    posted INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    UNIQUE (project_id, once)
);
CREATE INDEX unposted_events ON events (project_id) WHERE NOT posted;

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL UNIQUE,
    hash TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL,  -- read, admin
    project_ids TEXT,  -- JSON; none means all
    created_at TEXT NOT NULL,
    expires_at TEXT
);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER REFERENCES projects,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    details TEXT NOT NULL,
    created_at TEXT NOT NULL
);
CREATE INDEX audit_by_project ON audit (project_id);
CREATE TRIGGER audit_is_never_deleted BEFORE DELETE ON audit BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_is_never_rewritten BEFORE UPDATE ON audit BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES projects,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,  -- running, done, failed
    result TEXT,  -- JSON
    error TEXT,
    file TEXT,  -- the name of what it wrote, in its own folder
    created_at TEXT NOT NULL,
    finished_at TEXT
);
