package journal

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
)

func TestTheAuditKeepsItsOrderWhateverTheClockDoes(t *testing.T) {
	t.Cleanup(func() { clock = time.Now })
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		db, start := dbtest.Open(t, settings, nil), time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)
		write := func(at time.Time, subjects ...string) {
			clock = func() time.Time { return at }
			_, err := Write(t.Context(), db, nil, func(tx *Tx) (int, error) {
				for _, subject := range subjects {
					tx.Audit(subject)
				}
				return 0, nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		write(start.AddDate(10, 0, 0), "from a wrong clock")
		var want []string
		for i := range 100 {
			tick := time.Duration(i/10-i%2) * 15 * time.Millisecond // coarse, and every other one behind
			want = append(want, "a"+strconv.Itoa(i), "b"+strconv.Itoa(i))
			write(start.Add(tick), want[2*i:]...)
		}

		var got []string
		page, err := List(t.Context(), db, Query{})
		for _, e := range slices.Backward(page.Items[1:]) {
			got = append(got, e.Subject)
			if e.Time().Sub(start).Abs() > time.Second {
				t.Errorf("%s is dated %v", e.Subject, e.Time())
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
