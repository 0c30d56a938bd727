package registry_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/keyring"
)

func (c *clinic) onPostgres() bool { return c.settings.Get("SIGILO_DATABASE_URL") != "" }

// atRest returns the bytes of the SQLite files, or each cell of PostgreSQL's tables.
func (c *clinic) atRest() string {
	var all strings.Builder
	if !c.onPostgres() {
		for _, file := range must(os.ReadDir(c.settings.Home)) {
			all.Write(must(os.ReadFile(filepath.Join(c.settings.Home, file.Name()))))
		}
		return all.String()
	}
	c.equal("reading", c.db.Read(c.ctx, func(tx *database.Tx) error {
		for _, query := range must(database.Select(tx, database.Column[string], `SELECT format('SELECT %I FROM %I', column_name, table_name)
			FROM information_schema.columns WHERE table_schema = current_schema()`)) {
			for _, cell := range must(database.Select(tx, database.Column[[]byte], query)) {
				all.Write(append(cell, '\n'))
			}
		}
		return nil
	}), nil)
	return all.String()
}

// label returns a word that occurs nowhere by chance.
func label(kind string, n int) string {
	n = n * 7919 % 17576 // so that the index grows in the middle, not at its end
	return fmt.Sprintf("%sq%c%c%cq", kind, 'a'+n%26, 'a'+n/26%26, 'a'+n/676)
}

func TestEraseLeavesNothing(t *testing.T) {
	each(t, func(t *testing.T, c *clinic) {
		cpfs := numbers(api.KindCPF, 600)
		people := make([]person, len(cpfs))
		for i, cpf := range cpfs {
			people[i] = person{Name: label("name", i) + " " + label("surname", i), CPF: cpf}
		}
		for i := 0; i < len(people); i += 30 { // rows move between pages as the tables grow
			c.feed(c.ImportPatients, sheet(people[i:i+30]))
		}
		id := must(c.PatientID(c.ctx, api.KindCPF, cpfs[0]))
		duplicate := c.register(person{Name: "duplicateqname", CNS: cns1})
		c.note(duplicate, strings.Repeat("longqnote ", 1000))
		must(c.merge(id, duplicate))
		c.ctx = caller.With(t.Context(), caller.Caller{Name: "tester", IdempotencyKey: "1"})
		must(c.UpdatePatient(c.ctx, api.UpdatePatientInput{ID: id, Name: new("Renamedqname")}))
		c.ctx = caller.With(t.Context(), caller.Caller{Name: "tester"})

		key := must(keyring.Load(c.settings))
		traces := []string{"Renamedqname", "renamedqname", "longqnote", "duplicateqname", string(key.Index(cpfs[0])), string(key.Index(cns1))}
		stored := c.atRest()
		for _, trace := range traces {
			c.equal("stored before the erase", strings.Contains(stored, trace), true)
		}
		for _, cpf := range cpfs {
			c.equal("a CPF stored in the clear", strings.Contains(stored, cpf), false)
		}

		// A patient of whose name SQLite has left a stale copy is the hard case.
		erased := []int{0}
		for i := range people {
			if strings.Count(stored, label("surname", i)) > 2 && len(erased) < 4 {
				erased = append(erased, i)
			}
		}
		for _, i := range erased {
			must(c.ErasePatient(c.ctx, api.Ref{ID: must(c.PatientID(c.ctx, api.KindCPF, cpfs[i]))}))
			traces = append(traces, label("name", i))
		}
		stored = c.atRest()
		for _, trace := range traces {
			if strings.Contains(stored, trace) {
				t.Errorf("%q is still stored", trace)
			}
		}

		c.refused(errOf(c.GetPatient(c.ctx, api.GetPatientInput{ID: duplicate})), api.CodeNotFound)
		c.refused(errOf(c.ErasePatient(c.ctx, api.Ref{ID: id})), api.CodeNotFound)
		c.equal("audit rows", len(c.audit(id)), 7)
		c.equal("patients", len(c.patients(api.ListPatientsInput{})), len(people)-len(erased))
	})
}
