package registry_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/platform/token"
)

// Each folder in testdata is a home folder that a release wrote, with synthetic
// people and a key made for it. Every later release must open it: never write
// it again.
var fixtures = map[string]func(*clinic){"v1": checkV1, "v2": checkV2}

func checkV1(c *clinic) {
	const ana, duplicate, erased api.ID = "pat_attswfwetgrngv", "pat_attswfwetkzzpu", "pat_attswfwetojein"
	c.equal("audit rows", len(c.audit("")), 7)
	c.equal("those of the erased", len(c.audit(erased)), 2)
	c.equal("record", c.reveal(duplicate),
		api.Patient{ID: ana, Name: "Ana Sintética", BirthDate: "1980-02-29", CPF: cpf1, CNS: []string{cns1}})
	c.equal("notes", c.notes(ana), []string{"Trouxe o CPF [CPF]."})
	c.equal("found", len(c.patients(api.ListPatientsInput{Name: "sintetica"})), 1)
	c.equal("found by two near words", len(c.patients(api.ListPatientsInput{Name: "anna syntetica", Similar: true})), 1)
	c.equal("owner", must(c.PatientID(c.ctx, api.KindCNS, cns1)), ana)
	c.equal("token", must(token.New(c.db).Authenticate(c.ctx, "sigilo_KTZEC3HEH6ZZOOAN33W7C5ZAH5")), caller.Caller{Name: "fixture", Scopes: []api.Scope{api.ScopeRead}})
	c.equal("a new patient", must(c.RegisterPatient(c.ctx, person{Name: "Bia", CPF: cpf2})).Created, true)

	// Its merge cannot be undone, and outlasts a new one that is.
	c.refused(errOf(c.unmerge(duplicate)), api.CodeConflict, "older release")
	must(c.merge(c.register(person{Name: "Ana", CNS: cns2}), ana))
	must(c.unmerge(ana))
	c.equal("the old duplicate", []any{c.reveal(duplicate).ID, len(c.notes(duplicate))}, []any{ana, 1})
}

// Its key was rotated once, after the merge and after the pseudonym was made.
func checkV2(c *clinic) {
	const ana, bia api.ID = "pat_attvlfucxpmodp", "pat_attvlfuczkbkim"
	c.equal("audit rows, and with reads", []int{len(c.audit("")), len(must(c.ListAudit(c.ctx, api.ListAuditInput{Reads: true})).Items)}, []int{6, 7})
	c.equal("pseudonym", must(c.Pseudonyms(c.ctx))(api.KindCPF, cpf1), "gcugmsfvojghquit")
	c.equal("found", len(c.patients(api.ListPatientsInput{Name: "ana sintetica"})), 1)
	c.equal("owner", must(c.PatientID(c.ctx, api.KindCNS, cns1)), ana)
	c.equal("allowance", must(token.New(c.db).Authenticate(c.ctx, "sigilo_R2GUNNBT42KGLPU6NEXXSEQKPU")).Allowance, 10000)
	must(c.unmerge(bia))
	c.equal("records", []api.Patient{c.reveal(ana), c.reveal(bia)}, []api.Patient{
		{ID: ana, Name: "Ana Sintética", CPF: cpf1}, {ID: bia, Name: "Bia Sintética", BirthDate: "1980-02-29", CNS: []string{cns1}}})
	c.equal("notes", [][]string{c.notes(ana), c.notes(bia)}, [][]string{{"Retorno."}, {"Alergia."}})
}

func TestEachReleasesDatabaseOpens(t *testing.T) {
	for name, check := range fixtures {
		t.Run(name, func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, settings api.Settings) {
				if err := os.CopyFS(settings.Home, os.DirFS(filepath.Join("testdata", name))); err != nil {
					t.Fatal(err)
				}
				if url := settings.Get("SIGILO_DATABASE_URL"); url != "" {
					t.Setenv("SIGILO_KEY_FILE", filepath.Join(settings.Home, "key"))
					copyToPostgres(filepath.Join(settings.Home, "sigilo.db"), url)
				}
				check(open(t, settings))
			})
		})
	}
}

// copyToPostgres gives PostgreSQL a file's rows, in the schema of the release that wrote it.
func copyToPostgres(file, url string) {
	from, to := must(sql.Open("sqlite", file)), must(sql.Open("pgx", url))
	defer from.Close()
	defer to.Close()
	for table, folder := range map[string]string{"base_version": "../platform/database/migrations", "domain_version": "store/migrations"} {
		version := rowsOf(from, "SELECT max(version_id) FROM "+table)[0][0].(int64)
		for _, migration := range must(filepath.Glob(folder + "/*.sql"))[:version] {
			must(to.Exec(strings.ReplaceAll(string(must(os.ReadFile(migration))), ") WITHOUT ROWID;", ");")))
		}
		must(to.Exec("CREATE TABLE " + table + " (id SERIAL, version_id BIGINT, is_applied BOOLEAN, tstamp TIMESTAMP DEFAULT now())"))
		must(to.Exec("INSERT INTO "+table+" (version_id, is_applied) SELECT generate_series(0, $1), true", version))
	}
	for _, table := range rowsOf(from, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%version' AND name NOT LIKE 'sqlite%'") {
		for _, row := range rowsOf(from, "SELECT * FROM "+table[0].(string)) {
			for i, value := range row {
				if n, ok := value.(int64); ok { // as text it fits a BOOLEAN too
					row[i] = strconv.FormatInt(n, 10)
				}
			}
			must(to.Exec("INSERT INTO "+table[0].(string)+" VALUES ("+database.Params(1, len(row))+")", row...))
		}
	}
}

func rowsOf(db *sql.DB, query string) (all [][]any) {
	rows := must(db.Query(query))
	defer rows.Close()
	for rows.Next() {
		row := make([]any, len(must(rows.Columns())))
		fields := make([]any, len(row))
		for i := range row {
			fields[i] = &row[i]
		}
		all = append(all, must(row, rows.Scan(fields...)))
	}
	return must(all, rows.Err())
}
