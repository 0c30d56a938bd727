-- Limits on callers. A token from before them has none.

-- +goose Up
ALTER TABLE tokens ADD COLUMN expires_at BIGINT NOT NULL DEFAULT 0; -- 0 for never
ALTER TABLE tokens ADD COLUMN allowance BIGINT NOT NULL DEFAULT 0;  -- look-ups a day; 0 for no limit

CREATE TABLE spending (
    caller TEXT PRIMARY KEY,
    day    BIGINT NOT NULL, -- the latest on which it spent, since 1970 in UTC
    spent  BIGINT NOT NULL  -- on that day
);
