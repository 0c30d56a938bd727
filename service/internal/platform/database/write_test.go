package database_test

import (
	"cmp"
	"sync"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
)

func TestParallelWritesLoseNoUpdate(t *testing.T) {
	increment := func(tx *database.Tx) error {
		n, err := database.Value[int](tx, "SELECT n FROM things"+tx.ForUpdate())
		return cmp.Or(err, tx.Exec("UPDATE things SET n = $1", n+1))
	}
	for name, write := range map[string]func(*database.Tx) error{"by a unique key": addNext, "by a lock": increment} {
		t.Run(name, func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, settings api.Settings) {
				db := dbtest.Open(t, settings, version1)
				check(t, db.Write(t.Context(), addNext))
				var group sync.WaitGroup
				for range 30 {
					group.Go(func() { check(t, db.WriteParallel(t.Context(), write)) })
				}
				group.Wait()
				if n := highest(t, db); n != 31 {
					t.Errorf("counted %d", n)
				}
			})
		})
	}
}

// Neither write can end before both hold a row, and then each wants the other's.
func TestParallelWritesOverlapAndOutlastADeadlock(t *testing.T) {
	db := dbtest.Open(t, dbtest.Postgres(t), version1)
	check(t, cmp.Or(db.Write(t.Context(), addNext), db.Write(t.Context(), addNext)))
	var group, holding sync.WaitGroup
	holding.Add(2)
	for _, rows := range [][2]int{{1, 2}, {2, 1}} {
		meet := sync.OnceFunc(func() { holding.Done(); holding.Wait() })
		group.Go(func() {
			check(t, db.WriteParallel(t.Context(), func(tx *database.Tx) error {
				const label = "UPDATE things SET label = 'x' WHERE n = $1"
				err := tx.Exec(label, rows[0])
				meet()
				return cmp.Or(err, tx.Exec(label, rows[1]))
			}))
		})
	}
	group.Wait()
}
