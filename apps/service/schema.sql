-- The data folder's database. Times are milliseconds since 1970. A column of the type JSON TEXT is read as JSON.
PRAGMA application_id = 1651795059;
PRAGMA user_version = 1;

-- What has been received. Its file is named by its id. Of several with one UID, the last that was stored counts.
CREATE TABLE objects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    uid TEXT NOT NULL,
    series TEXT NOT NULL,
    patient_id TEXT NOT NULL,
    patient_name TEXT NOT NULL,
    stored_ms INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL,  -- when it, or a copy, last came
    uses INTEGER NOT NULL DEFAULT 0,
    facts JSON TEXT NOT NULL
);
CREATE INDEX objects_by_uid ON objects (uid);
CREATE INDEX objects_by_series ON objects (series);
CREATE INDEX plan_objects ON objects (id, patient_id) WHERE kind = 'plan';
CREATE INDEX unused_objects ON objects (seen_ms) WHERE uses = 0;

-- The plans that a dose or a log is of, and the frames of reference of a CT image or a structure set.
CREATE TABLE links (
    uid TEXT NOT NULL,
    object INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
    PRIMARY KEY (uid, object)
) WITHOUT ROWID;
CREATE INDEX links_by_object ON links (object);

-- Logs whose plan has not been found yet, and companions whose log has not come.
CREATE TABLE loose_logs (
    object INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    plan INTEGER,  -- the object that a user gave it to
    last_tried_plan INTEGER NOT NULL DEFAULT -1,
    reason TEXT NOT NULL DEFAULT ''
);

-- What is checked: a plan, a sum of plans, or a plan's delivery; and the loose logs that are listed beside a plan.
CREATE TABLE subjects (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    plans JSON TEXT NOT NULL,
    patient_id TEXT NOT NULL,
    settings JSON TEXT NOT NULL DEFAULT '{}',  -- those that later checks keep
    due_ms INTEGER,  -- when its inputs are to be gathered again
    UNIQUE (plans, patient_id, kind)
);
CREATE INDEX due_subjects ON subjects (due_ms) WHERE due_ms IS NOT NULL;

-- The UIDs that a subject's inputs were looked for under. An object with one of them makes the subject due.
CREATE TABLE needs (
    uid TEXT NOT NULL,
    subject INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    PRIMARY KEY (uid, subject)
) WITHOUT ROWID;
CREATE INDEX needs_by_subject ON needs (subject);

-- The worklist and the queue. A row whose state is 'done' never changes, but for replaced_by and decision.
CREATE TABLE checks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    kind TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'queued', 'running', 'done', 'refused')),
    missing JSON TEXT NOT NULL DEFAULT '[]',
    message TEXT NOT NULL DEFAULT '',
    inputs_hash TEXT NOT NULL DEFAULT '',
    settings JSON TEXT NOT NULL DEFAULT '{}',
    requested_by TEXT,
    starts INTEGER NOT NULL DEFAULT 0,
    not_before_ms INTEGER NOT NULL DEFAULT 0,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER,
    replaced_by INTEGER,
    patient_id TEXT NOT NULL DEFAULT '',
    patient_name TEXT NOT NULL DEFAULT '',
    plan_label TEXT NOT NULL DEFAULT '',
    machine TEXT NOT NULL DEFAULT '',
    technique TEXT,
    verdict TEXT,
    level TEXT,
    gamma_criteria TEXT,
    gamma_percent REAL,
    mean_dose_percent REAL,
    report_sha256 TEXT,
    pdf_sha256 TEXT,
    decision TEXT  -- of its last sign-off
);
CREATE INDEX checks_by_subject ON checks (subject);
CREATE INDEX checks_by_state ON checks (state);

CREATE TABLE inputs (
    check_id INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
    name TEXT NOT NULL,  -- within the check's folder of inputs
    object INTEGER NOT NULL REFERENCES objects,
    PRIMARY KEY (check_id, name)
) WITHOUT ROWID;
CREATE INDEX inputs_by_object ON inputs (object);
CREATE TRIGGER input_added AFTER INSERT ON inputs BEGIN UPDATE objects SET uses = uses + 1 WHERE id = new.object; END;
CREATE TRIGGER input_removed AFTER DELETE ON inputs BEGIN UPDATE objects SET uses = uses - 1 WHERE id = old.object; END;

-- Rows that are gone, and whose files are still to be removed.
CREATE TABLE trash (is_check INTEGER NOT NULL, id INTEGER NOT NULL);
CREATE TRIGGER object_removed AFTER DELETE ON objects BEGIN INSERT INTO trash VALUES (0, old.id); END;
CREATE TRIGGER check_removed AFTER DELETE ON checks BEGIN INSERT INTO trash VALUES (1, old.id); END;

CREATE TABLE signoffs (
    id INTEGER PRIMARY KEY,
    check_id INTEGER NOT NULL,
    time TEXT NOT NULL,
    login TEXT NOT NULL,
    name TEXT NOT NULL,
    decision TEXT NOT NULL,
    verdict TEXT NOT NULL,
    comment TEXT NOT NULL,
    report_sha256 TEXT NOT NULL,
    pdf_sha256 TEXT NOT NULL,
    chain_sha256 TEXT NOT NULL
);
CREATE INDEX signoffs_by_check ON signoffs (check_id);
CREATE TRIGGER signoff_changed BEFORE UPDATE ON signoffs BEGIN SELECT RAISE(ABORT, 'sign-offs are only appended'); END;
CREATE TRIGGER signoff_removed BEFORE DELETE ON signoffs BEGIN SELECT RAISE(ABORT, 'sign-offs are only appended'); END;

CREATE TABLE users (
    login TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    is_administrator INTEGER NOT NULL
);

-- The files of watched folders that have been read, by the hash of their paths.
CREATE TABLE watched_files (
    path_sha256 TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    stored_ms INTEGER NOT NULL  -- 0 if it was refused
) WITHOUT ROWID;

-- The last files that were refused.
CREATE TABLE refusals (name TEXT NOT NULL UNIQUE, reason TEXT NOT NULL, time_ms INTEGER NOT NULL);
