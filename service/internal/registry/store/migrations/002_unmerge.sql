-- What it takes to undo a merge.

-- +goose Up
-- Whom the duplicate was merged into, who may since have been merged too.
ALTER TABLE merges ADD COLUMN into_id BIGINT NOT NULL DEFAULT 0;
UPDATE merges SET into_id = survivor_id;

-- Whose the note was before a merge first moved it.
ALTER TABLE notes ADD COLUMN origin_id BIGINT;

-- A duplicate's row of patients, as it was. Older merges have none.
CREATE TABLE merged_patients (
    id              BIGINT PRIMARY KEY,
    name            TEXT NOT NULL,
    birth_date      TEXT NOT NULL,
    identifiers     BYTEA NOT NULL,
    gave_birth_date BOOLEAN NOT NULL -- the other patient had none
) WITHOUT ROWID;

-- This stops an older replica that is still running. It would erase a patient and
-- leave the rows above, and would not notice that the key was rotated.
ALTER TABLE identifiers RENAME COLUMN digest TO blind_index;
