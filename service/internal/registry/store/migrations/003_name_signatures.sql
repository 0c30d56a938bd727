-- A search for several words walks everyone who has one of them. The signature has
-- a bit for each word of the name, so the walk passes over most who lack the others
-- without looking them up. An older row has every bit, and is always looked up.

-- +goose Up
ALTER TABLE name_words ADD COLUMN signature BIGINT NOT NULL DEFAULT -1;
