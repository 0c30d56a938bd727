// Package journal is the one way to change the domain's tables. A change, its
// audit rows and its idempotency key commit together or not at all. It also records
// reads, and lists the audit.
//
// It knows a record only by its id, the subject, and keeps nothing of what a
// record holds. So deleting a record need not touch the journal.
package journal

import (
	"context"

	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

// A Tx is a write in progress.
type Tx struct {
	*database.Tx
	subjects []string
	audited  map[string]bool
}

// Audit records that the caller changed or disclosed a subject. A write gives
// each subject one row, however often it is named.
func (tx *Tx) Audit(subject string) {
	if !tx.audited[subject] {
		tx.audited[subject] = true
		tx.subjects = append(tx.subjects, subject)
	}
}

// Write runs change in a transaction, in the name of the context's caller. All
// other writes wait for it, so what change has read stays true.
//
// If the caller sent an idempotency key and request is not nil, the reply is
// kept for a day, and a repeat gets it without change being run. So a reply
// should hold ids and counts, and nothing that may have to be deleted.
func Write[Out any](ctx context.Context, db *database.DB, request any, change func(*Tx) (Out, error)) (Out, error) {
	return write(ctx, db.Write, request, change)
}

// WriteParallel is Write that does not hold up others. In return, change must lock
// the rows that it relies on, and may be run again: see [database.DB.WriteParallel].
func WriteParallel[Out any](ctx context.Context, db *database.DB, request any, change func(*Tx) (Out, error)) (Out, error) {
	return write(ctx, db.WriteParallel, request, change)
}

func write[Out any](ctx context.Context, transact func(context.Context, func(*database.Tx) error) error, request any, change func(*Tx) (Out, error)) (Out, error) {
	var out, none Out
	who := caller.From(ctx)
	receipt, err := newReceipt(who, request)
	if err != nil {
		return none, err
	}
	err = transact(ctx, func(dbtx *database.Tx) (err error) {
		out = none
		if repeat, err := receipt.claim(dbtx, &out); repeat || err != nil {
			return err
		}
		tx := &Tx{Tx: dbtx, audited: map[string]bool{}}
		if out, err = change(tx); err != nil {
			return err
		}
		if err := receipt.save(dbtx, out); err != nil {
			return err
		}
		return changes.append(dbtx, who, tx.subjects)
	})
	if err != nil {
		return none, err
	}
	return out, nil
}

// AuditReads records that the caller is about to be shown the subjects. Only a
// listening service does: in embedded mode a read writes nothing.
func AuditReads(ctx context.Context, db *database.DB, subjects ...string) error {
	who := caller.From(ctx)
	if !who.Remote || len(subjects) == 0 {
		return nil
	}
	return db.WriteParallel(ctx, func(tx *database.Tx) error { return reads.append(tx, who, subjects) })
}
