package registry_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/registry/keyring"
	"example.com/sigilo.git/service/internal/registry/store"
)

func onPostgres(t *testing.T) *clinic {
	settings := dbtest.Postgres(t)
	t.Setenv("SIGILO_KEY", keyring.Generate())
	return open(t, settings)
}

func TestAWriteWaitsOnlyForItsOwnPatient(t *testing.T) {
	c := onPostgres(t)
	busy, other := c.register(person{Name: "Ana", CPF: cpf1}), c.register(person{Name: "Bia", CPF: cpf2})
	var waiting sync.WaitGroup
	c.equal("the open write", c.db.WriteParallel(c.ctx, func(tx *database.Tx) error {
		err := tx.Exec("UPDATE patients SET name = 'Ana Lima' WHERE id = $1", store.PatientIDs.Parse(busy))
		waiting.Go(func() { c.note(busy, "waits") })
		c.note(other, "does not")
		c.register(person{Name: "Cid", CNS: cns1})
		c.equal("audit rows meanwhile", len(c.audit("")), 4)
		return err
	}), nil)
	waiting.Wait()
	c.equal("notes", c.notes(busy), []string{"waits"})
}

// However the writes to a few patients interleave, undoing the merges that remain
// gives each patient back their own identifier, and loses no other and no note.
func TestRacingWritesLoseNothing(t *testing.T) {
	const patients, racers, turns = 4, 8, 12
	c := onPostgres(t)
	cnss := numbers(api.KindCNS, patients+racers*turns)
	var ids []api.ID
	for _, cns := range cnss[:patients] {
		ids = append(ids, c.register(person{Name: "Ana", CNS: cns}))
	}
	var added, notes, unmerged atomic.Int64
	var group sync.WaitGroup
	for racer := range racers {
		random := rand.New(rand.NewPCG(1, uint64(racer)))
		group.Go(func() {
			for _, cns := range cnss[patients+racer*turns:][:turns] {
				var err error
				i := random.IntN(patients)
				switch id := ids[i]; random.IntN(6) {
				case 0, 1:
					_, err = c.merge(id, ids[(i+1+random.IntN(patients-1))%patients])
				case 2:
					if _, err = c.unmerge(id); err == nil {
						unmerged.Add(1)
					}
				case 3:
					c.note(id, "seen")
					notes.Add(1)
				case 4:
					must(c.UpdatePatient(c.ctx, api.UpdatePatientInput{ID: id, AddCNS: cns}))
					added.Add(1)
				case 5:
					totals, _ := c.feed(c.ImportPatients, sheet([]person{{Name: "Ana", CNS: cnss[i] + "|" + cns}}))
					added.Add(int64(totals.Existing))
				}
				if err != nil && api.CodeOf(err) != api.CodeConflict {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	for _, id := range ids {
		_, _ = c.unmerge(id) // it may not be merged
	}
	for i, id := range ids {
		p := c.reveal(id)
		c.equal("its own id and CNS", p.ID == id && slices.Contains(p.CNS, cnss[i]), true)
		for _, cns := range p.CNS {
			c.equal("the owner in the index", must(c.PatientID(c.ctx, api.KindCNS, cns)), id)
		}
		added.Add(1 - int64(len(p.CNS)))
		notes.Add(-int64(len(c.notes(id))))
	}
	c.equal("identifiers and notes lost", []int64{added.Load(), notes.Load()}, []int64{0, 0})
	c.equal("some unmerge raced", unmerged.Load() > 0, true)
}

func TestImportsOfOneFileAtOnceCreateEachPatientOnce(t *testing.T) {
	c, people := onPostgres(t), population(300)
	var created atomic.Int64
	var group sync.WaitGroup
	for range 4 {
		people = slices.Clone(people)
		slices.Reverse(people)
		file := sheet(people)
		group.Go(func() {
			totals, _ := c.feed(c.ImportPatients, file)
			created.Add(int64(totals.Created))
			c.equal("rejected", totals.Rejected, 0)
		})
	}
	group.Wait()
	c.equal("created, stored and audited", []int{int(created.Load()), len(c.patients(api.ListPatientsInput{})), len(c.audit(""))}, []int{300, 300, 300})
}
