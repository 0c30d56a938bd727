package registry_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/registry/keyring"
)

// population returns people with a CPF, a birth date and, for every second one,
// a CNS. Their names have three or four words, a few of them very common.
func population(n int) []person {
	random := rand.New(rand.NewPCG(3, 4))
	zipf := rand.NewZipf(random, 1.1, 2, 15999)
	syllables := strings.Fields("ma ri jo sé sil va an to ni lu ci pe dro ção al ve gu ra fe li")
	word := func(suffix string) string {
		i := zipf.Uint64()
		return syllables[i%20] + syllables[i/20%20] + syllables[i/400%20] + strings.Repeat("s", int(i/8000)) + suffix
	}
	cpfs, cnss := numbers(api.KindCPF, n), numbers(api.KindCNS, n/2+1)
	people := make([]person, n)
	for i := range people {
		people[i] = person{
			Name:      word("") + []string{" ", " da ", " ", " de "}[random.IntN(4)] + word("s") + " " + word("s"),
			BirthDate: time.Date(1930, 1, 1+random.IntN(33000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			CPF:       cpfs[i],
		}
		if i%2 == 0 && !strings.HasSuffix(cnss[i/2], "00000000") { // an import takes that for a rounded number
			people[i].CNS = cnss[i/2]
		}
	}
	return people
}

func eachDatabase(b *testing.B, run func(b *testing.B, fresh func(testing.TB) api.Settings)) {
	b.Run("sqlite", func(b *testing.B) { run(b, dbtest.SQLite) })
	b.Run("postgres", func(b *testing.B) { run(b, dbtest.Postgres) })
}

func timed(fn func()) float64 {
	start := time.Now()
	fn()
	return time.Since(start).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// imported returns a new registry of the people, and the seconds that took.
func imported(b *testing.B, settings api.Settings, people []person) (*clinic, float64) {
	b.Setenv("SIGILO_KEY", keyring.Generate())
	c, file := open(b, settings), sheet(people)
	return c, timed(func() {
		totals, _ := c.feed(c.ImportPatients, file)
		c.equal("totals", totals, api.ImportTotals{Created: len(people)})
	})
}

// loaded returns the seconds that the people take to go, already parsed and in
// one transaction, into one table with an index on each column that is searched.
func loaded(b *testing.B, settings api.Settings, people []person) float64 {
	db := dbtest.Open(b, settings, fstest.MapFS{"1_bare.sql": {Data: []byte(`-- +goose Up
		CREATE TABLE bare (name TEXT, birth_date TEXT, cpf TEXT UNIQUE, cns TEXT);
		CREATE INDEX bare_by_cns ON bare (cns);
		CREATE INDEX bare_by_name ON bare (name);`)}})
	rows := make([][]any, len(people))
	for i, p := range people {
		rows[i] = []any{p.Name, p.BirthDate, p.CPF, p.CNS}
	}
	return timed(func() {
		err := db.Write(b.Context(), func(tx *database.Tx) error {
			if settings.Get("SIGILO_DATABASE_URL") == "" {
				// With the service's small cache, one long transaction would spill.
				if err := tx.Exec("PRAGMA cache_size = -262144"); err != nil {
					return err
				}
			}
			return tx.Insert("bare", []string{"name", "birth_date", "cpf", "cns"}, rows)
		})
		if err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkImport compares importing 100,000 rows with loading them into a bare
// table. On PostgreSQL that load is a COPY.
func BenchmarkImport(b *testing.B) {
	people := population(100_000)
	eachDatabase(b, func(b *testing.B, fresh func(testing.TB) api.Settings) {
		var ours, bare []float64
		for range 3 {
			_, seconds := imported(b, fresh(b), people)
			ours, bare = append(ours, seconds), append(bare, loaded(b, fresh(b), people))
		}
		b.ReportMetric(median(ours), "import-s")
		b.ReportMetric(median(bare), "bare-s")
		b.ReportMetric(median(ours)/median(bare), "import/bare")
	})
}

// BenchmarkLookUp compares searches among a million patients with the same
// searches among the first ten thousand of them. It also times an erase.
func BenchmarkLookUp(b *testing.B) {
	people := population(1_000_000)
	eachDatabase(b, func(b *testing.B, fresh func(testing.TB) api.Settings) {
		small, _ := imported(b, fresh(b), people[:10_000])
		large, _ := imported(b, fresh(b), people)
		var common []string // words that fill a page at both sizes
		for _, p := range people[:500] {
			word := strings.Fields(p.Name)[0]
			if must(small.ListPatients(small.ctx, api.ListPatientsInput{Name: word, Paging: api.Paging{Limit: 50}})).Next != "" {
				common = append(common, word)
			}
		}
		for what, search := range map[string]func(i int) api.ListPatientsInput{
			"cpf":       func(i int) api.ListPatientsInput { return api.ListPatientsInput{CPF: people[i].CPF} },
			"word":      func(i int) api.ListPatientsInput { return api.ListPatientsInput{Name: common[i%len(common)]} },
			"full-name": func(i int) api.ListPatientsInput { return api.ListPatientsInput{Name: people[i].Name} },
			"similar-word": func(i int) api.ListPatientsInput {
				return api.ListPatientsInput{Name: common[i%len(common)], Similar: true}
			},
			"similar-name": func(i int) api.ListPatientsInput {
				return api.ListPatientsInput{Name: strings.Replace(people[i].Name, "i", "y", 1), Similar: true}
			},
		} {
			seconds := map[*clinic][]float64{}
			for i := range 500 {
				in := search(i * 20)
				in.Limit = 50
				for _, c := range []*clinic{small, large} {
					seconds[c] = append(seconds[c], timed(func() {
						if len(must(c.ListPatients(c.ctx, in)).Items) == 0 {
							b.Fatal("found nobody")
						}
					}))
				}
			}
			b.ReportMetric(median(seconds[large])*1e3, what+"-ms")
			b.ReportMetric(median(seconds[large])/median(seconds[small]), what+"-1M/10k")
		}
		id := must(large.PatientID(large.ctx, api.KindCPF, people[0].CPF))
		b.ReportMetric(timed(func() { must(large.ErasePatient(large.ctx, api.Ref{ID: id})) }), "erase-s")
	})
}
