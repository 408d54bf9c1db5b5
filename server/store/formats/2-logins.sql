-- A signed cookie names its login, and counts only while that has a row here.
CREATE TABLE logins (id TEXT PRIMARY KEY, expires_at TEXT NOT NULL);
