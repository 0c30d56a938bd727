package database

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// A time.Time may be an argument or a column, of type TIMESTAMP, TIMESTAMPTZ or TEXT.
// It comes back as the same instant, in UTC and to the microsecond, which is
// what PostgreSQL keeps. Left to the drivers, an offset would be dropped by one
// and written by the other in a form that it cannot read.

// Layouts of a time that is stored as text. In UTC, both sort as times do.
const (
	timeLayout = "2006-01-02 15:04:05.000000Z07:00" // ours, which SQLite's date functions read
	pgxLayout  = "2006-01-02 15:04:05 -0700 MST"    // in a TEXT column of PostgreSQL
)

// storeTimes returns args with each time as the engine should be given it.
func storeTimes(engine engine, args []any) ([]any, error) {
	stored := args
	for i, arg := range args {
		t, ok := asTime(arg)
		if !ok {
			continue
		}
		t = t.UTC()
		if t.Year() < 1 || t.Year() > 9999 { // JSON could not give it back
			return nil, api.Errorf(api.CodeInvalid, "a time is before the year 1 or after 9999, in UTC; check its year")
		}
		stored = slices.Clone(stored)
		stored[i] = engine.timeArg(t.Truncate(time.Microsecond))
	}
	return stored, nil
}

func asTime(arg any) (time.Time, bool) {
	switch arg := arg.(type) {
	case time.Time:
		return arg, true
	case *time.Time:
		if arg != nil {
			return *arg, true
		}
	case sql.NullTime:
		return arg.Time, arg.Valid
	}
	return time.Time{}, false
}

// loadTimes has the times among a row's destinations read by a timeColumn.
func loadTimes(destinations []any) []any {
	for i, into := range destinations {
		switch into.(type) {
		case *time.Time, **time.Time, *sql.NullTime:
			destinations[i] = timeColumn{into}
		}
	}
	return destinations
}

// A timeColumn reads NULL as a nil pointer, or as the zero time.
type timeColumn struct{ into any }

func (c timeColumn) Scan(value any) (err error) {
	if text, ok := value.(string); ok {
		layout := timeLayout
		if strings.HasSuffix(text, " UTC") {
			layout = pgxLayout
		}
		if value, err = time.Parse(layout, text); err != nil {
			return err
		}
	}
	var t sql.NullTime
	err = t.Scan(value)
	t.Time = t.Time.UTC()
	switch into := c.into.(type) {
	case *sql.NullTime:
		*into = t
	case *time.Time:
		*into = t.Time
	case **time.Time:
		*into = nil
		if t.Valid {
			*into = &t.Time
		}
	}
	return err
}
