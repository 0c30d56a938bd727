package journal_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/platform/journal"
)

// list follows the cursors, and returns each entry as a line.
func list(t *testing.T, db *database.DB, q journal.Query) (lines []string) {
	t.Helper()
	for q.Limit = 2; ; {
		page, err := journal.List(t.Context(), db, q)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range page.Items {
			lines = append(lines, e.Actor+" "+e.Operation+" "+e.Subject)
		}
		q.Cursor = page.Next
		if q.Cursor == "" {
			return lines
		}
	}
}

func TestWrite(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		db := dbtest.Open(t, settings, nil)
		runs := 0
		for _, step := range []struct {
			why, actor, key, subject string
			fails                    error
			want                     int
			code                     api.Code
		}{
			{why: "a failure keeps nothing", actor: "app", key: "k", subject: "a", fails: errors.New("no")},
			{why: "so its key is still new", actor: "app", key: "k", subject: "a", want: 2},
			{why: "a repeat gets the same reply", actor: "app", key: "k", subject: "a", want: 2},
			{why: "a key serves one request", actor: "app", key: "k", subject: "b", code: api.CodeInvalid},
			{why: "callers do not share keys", actor: "job", key: "k", subject: "a", want: 3},
			{why: "a request with no key runs", actor: "app", subject: "b", want: 4},
			{why: "and runs again", actor: "app", subject: "b", want: 5},
		} {
			ctx := caller.With(t.Context(), caller.Caller{Name: step.actor, Operation: "touch", IdempotencyKey: step.key})
			got, err := journal.Write(ctx, db, step.subject, func(tx *journal.Tx) (int, error) {
				tx.Audit(step.subject)
				tx.Audit(step.subject)
				runs++
				return runs, step.fails
			})
			if got != step.want || api.CodeOf(err) != step.code || step.code == "" && !errors.Is(err, step.fails) {
				t.Errorf("%s: got %d, %v", step.why, got, err)
			}
		}

		all := []string{"app touch b", "app touch b", "job touch a", "app touch a"}
		for _, c := range []struct {
			query journal.Query
			want  []string
		}{
			{journal.Query{}, all},
			{journal.Query{Subjects: []string{"a", "c"}}, all[2:]},
			{journal.Query{Since: time.Now().Add(-time.Hour)}, all},
			{journal.Query{Since: time.Now().AddDate(5000, 0, 0)}, nil},
		} {
			if got := list(t, db, c.query); !slices.Equal(got, c.want) {
				t.Errorf("%+v: got %q, want %q", c.query, got, c.want)
			}
		}
	})
}
