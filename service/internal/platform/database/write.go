package database

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"
)

// ErrRaced is for a parallel write to return when it finds that another has
// changed what it read. It is then run again.
var ErrRaced = errors.New("another write came first")

// parallelAttempts is how often a write may lose a race before it runs alone,
// where it cannot lose.
const parallelAttempts = 3

// Write runs fn in a transaction, which commits if fn returns nil.
//
// It runs alone: all other writes wait, across processes and replicas. So what fn
// has read stays true until it commits. In return fn must wait for nothing but
// the database.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return db.write(ctx, true, fn)
}

// WriteParallel is Write that, on PostgreSQL, runs beside others of its kind. What
// fn reads can then change under it, so each of its rules must rest on a unique
// key, or on a row that it has locked with [Tx.ForUpdate].
//
// After a broken unique key, a deadlock or [ErrRaced], fn is run again, and sees
// what the other write did. So it must change nothing outside the transaction.
func (db *DB) WriteParallel(ctx context.Context, fn func(*Tx) error) error {
	if _, ok := db.engine.(postgres); ok {
		for range parallelAttempts {
			if err := db.write(ctx, false, fn); !errors.Is(err, ErrRaced) && !errors.Is(err, errUniqueKey) {
				return err
			}
		}
	}
	return db.Write(ctx, fn)
}

func (db *DB) write(ctx context.Context, alone bool, fn func(*Tx) error) error {
	pool, err := db.open(ctx, true)
	if err != nil {
		return err
	}
	// Queueing here is fair, and leaves some of the pool's connections to the readers.
	queue := db.parallel
	if alone {
		queue = db.alone
	}
	if queue.Acquire(ctx, 1) != nil {
		return interrupted(ctx)
	}
	defer queue.Release(1)
	return transact(ctx, db.engine, pool, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, func(tx *Tx) error {
		if err := db.engine.lockWrites(tx, alone); err != nil {
			return err
		}
		tx.parallel = !alone
		return fn(tx)
	})
}

// ForUpdate returns the clause that, at the end of a SELECT, keeps other writes
// from its rows until this one ends. It is empty where none could come: in a read,
// and in a write that runs alone.
func (t *Tx) ForUpdate() string {
	if t.parallel {
		return " FOR UPDATE"
	}
	return ""
}

// MarkPending makes [DB.AwaitPending] wait for this write. It holds up no other write.
func (t *Tx) MarkPending() error { return t.engine.markPending(t) }

// AwaitPending returns once the writes that are now marked as pending have ended.
func (db *DB) AwaitPending(ctx context.Context) error {
	awaited, err := db.pendingWrites(ctx)
	for pause := time.Millisecond; len(awaited) > 0 && err == nil; pause = min(2*pause, 100*time.Millisecond) {
		time.Sleep(pause)
		var pending []string
		pending, err = db.pendingWrites(ctx)
		awaited = slices.DeleteFunc(awaited, func(write string) bool { return !slices.Contains(pending, write) })
	}
	return err
}

func (db *DB) pendingWrites(ctx context.Context) ([]string, error) {
	return Get(ctx, db, func(tx *Tx) ([]string, error) { return tx.engine.pending(tx) })
}
