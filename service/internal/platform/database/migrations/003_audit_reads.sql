-- Who looked. These rows are many, and seldom asked for, so they stay out of audit.

-- +goose Up
CREATE TABLE audit_reads (
    at        BIGINT PRIMARY KEY,
    actor     TEXT NOT NULL,
    operation TEXT NOT NULL,
    subject   TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX audit_reads_by_subject ON audit_reads (subject, at);
