package journal

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

const (
	// maxSkew is how far clocks may differ. A row that is further ahead came from a
	// wrong clock, and must not make every later row's time wrong too.
	maxSkew = time.Minute
	// maxJitter keeps apart the keys of parallel writes that saw the same last key.
	maxJitter = 200 * time.Microsecond
)

// clock is replaced by tests.
var clock = time.Now

// A table is one of the audit's two. The new keys of one are even and those of the
// other odd, so one cursor pages through both.
type table struct {
	name   string
	parity int64
}

var changes, reads = table{"audit", 0}, table{"audit_reads", 1}

// append numbers the rows on from the last one, and from the time in
// nanoseconds if that is higher. So a row's key tells its time, and yet keys grow
// when the clock has not ticked, or a replica's is behind.
func (t table) append(tx *database.Tx, who caller.Caller, subjects []string) error {
	if len(subjects) == 0 {
		return nil
	}
	if err := tx.MarkPending(); err != nil { // for List, and before the keys are chosen
		return err
	}
	now := clock()
	last, err := lastKey(tx, now.Add(maxSkew))
	if err != nil {
		return err
	}
	first := max(now.UnixNano(), last) + 2 + rand.Int64N(int64(maxJitter))
	first = first/2*2 + t.parity
	var actor, operation any = who.Name, who.Operation // converted once, not for each row
	rows := make([][]any, len(subjects))
	for i, subject := range subjects {
		rows[i] = []any{first + 2*int64(i), actor, operation, subject}
	}
	return tx.Insert(t.name, []string{"at", "actor", "operation", "subject"}, rows)
}

// lastKey returns the highest key before a time, in either table.
func lastKey(tx *database.Tx, before time.Time) (int64, error) {
	return database.Value[int64](tx, `SELECT coalesce(max(at), 0) FROM (
		SELECT max(at) AS at FROM audit WHERE at < $1 UNION ALL
		SELECT max(at) FROM audit_reads WHERE at < $1) AS both_tables`, before.UnixNano())
}

// An Entry is one row of the audit.
type Entry struct {
	Actor, Operation, Subject string
	at                        int64
}

// Time returns when the entry was written.
func (e Entry) Time() time.Time { return time.Unix(0, e.at).UTC().Truncate(time.Millisecond) }

// A Query selects the entries that match every field that is set.
type Query struct {
	Subjects []string // any of these
	Since    time.Time
	Reads    bool // also those of [AuditReads]
	api.Paging
}

// List returns a page of the audit, newest first. It has every write that ended
// before the call, and no entry ever appears behind one that it has returned.
//
// Parallel writes commit out of the order of their keys. So List notes the last
// key, waits for the writes that may hold a lower one, and shows none above it.
func List(ctx context.Context, db *database.DB, q Query) (page api.Page[Entry], err error) {
	size, err := database.PageSize(q.Paging)
	if err != nil {
		return page, err
	}
	before := int64(math.MaxInt64)
	if q.Cursor != "" {
		if before, err = strconv.ParseInt(q.Cursor, 10, 64); err != nil {
			return page, database.BadCursor()
		}
	}
	settled, tooFarAhead := before, clock().Add(maxSkew)
	if before >= tooFarAhead.UnixNano() { // or else an earlier page has waited
		settled, err = database.Get(ctx, db, func(tx *database.Tx) (int64, error) { return lastKey(tx, tooFarAhead) })
		if err != nil {
			return page, err
		}
		if err := db.AwaitPending(ctx); err != nil {
			return page, err
		}
	}

	since := q.Since.Sub(time.Unix(0, 0)).Nanoseconds() // unlike UnixNano, defined for any year
	// A row from a wrong clock is never settled, and is shown all the same.
	where := "at >= $1 AND at < $2 AND (at <= $3 OR at >= $4)"
	args := []any{since, before, settled, tooFarAhead.UnixNano(), size + 1}
	if len(q.Subjects) > 0 {
		where += " AND subject IN (" + database.Params(len(args)+1, len(q.Subjects)) + ")"
		for _, subject := range q.Subjects {
			args = append(args, subject)
		}
	}
	tables, entries := []table{changes}, []Entry{}
	if q.Reads {
		tables = append(tables, reads)
	}
	err = db.Read(ctx, func(tx *database.Tx) error {
		for _, t := range tables {
			some, err := database.Select(tx, func(e *Entry) []any { return []any{&e.at, &e.Actor, &e.Operation, &e.Subject} },
				"SELECT at, actor, operation, subject FROM "+t.name+" WHERE "+where+" ORDER BY at DESC LIMIT $5", args...)
			if err != nil {
				return err
			}
			entries = append(entries, some...)
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(b.at, a.at) })
	return database.Page(entries, size, func(e Entry) string { return strconv.FormatInt(e.at, 10) }), err
}
