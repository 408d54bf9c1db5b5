-- What language models have replied, so that no prompt is paid for twice.
CREATE TABLE replies (
    prompt TEXT PRIMARY KEY,  -- a fingerprint of the server, the model and the messages
    most_tokens INTEGER NOT NULL,
    text TEXT NOT NULL,
    ending TEXT NOT NULL,
    certainty TEXT NOT NULL  -- JSON
) WITHOUT ROWID;

-- The tokens that each project has used of each hosted model.
CREATE TABLE token_use (
    project_id INTEGER NOT NULL,  -- 0 for commands that name no project
    model TEXT NOT NULL,
    requests INTEGER NOT NULL DEFAULT 0,
    prompt_tokens INTEGER NOT NULL DEFAULT 0,
    reply_tokens INTEGER NOT NULL DEFAULT 0,
    held_tokens INTEGER NOT NULL DEFAULT 0,  -- the most that requests with no count from the server can have used
    PRIMARY KEY (project_id, model)
) WITHOUT ROWID;

-- How a checkpoint's drafts last scored on held-out text with and without refining, and so whether it is on.
CREATE TABLE refinings (
    project_id INTEGER NOT NULL REFERENCES projects,
    models TEXT NOT NULL,  -- names the checkpoint, the decoding settings and the refining model
    pairs INTEGER NOT NULL,
    plain_chrf REAL NOT NULL,
    refined_chrf REAL NOT NULL,
    PRIMARY KEY (project_id, models)
) WITHOUT ROWID;
